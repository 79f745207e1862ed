"""Fetch and read Wikidata, Wikipedia and their snapshots."""
