"""Pair the claims of two runs."""
