"""Reports for CI servers and pull requests."""
