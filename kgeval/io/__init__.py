"""Bytes, syntax and HTTP, with no knowledge of claims or gold."""
