"""Build a question benchmark from Wikidata."""
