"""Tell whether each claim is true to its source."""
