"""Align one document's claims with its gold."""
