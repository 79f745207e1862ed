"""Calls to models and to SPARQL endpoints."""
