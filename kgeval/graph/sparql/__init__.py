"""Prepare, guard and run SPARQL queries."""
