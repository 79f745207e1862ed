"""Text to values: JSON, YAML, tables, XML and RDF."""
