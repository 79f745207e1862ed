"""Dates, numbers and units, as people spell them."""
