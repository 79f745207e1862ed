"""The library's operations, one for each command."""
