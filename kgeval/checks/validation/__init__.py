"""Findings from a user's own shapes, queries and ontology."""
