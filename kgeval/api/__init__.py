"""The library: one function for each command."""
