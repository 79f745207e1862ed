"""One reader for each format that other extractors write."""
