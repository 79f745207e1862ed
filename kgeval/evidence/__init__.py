"""Hold statements against their sources, with no gold."""
