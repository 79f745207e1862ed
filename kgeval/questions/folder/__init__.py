"""A benchmark's working folder and its store."""
