"""Run SHACL shapes."""
