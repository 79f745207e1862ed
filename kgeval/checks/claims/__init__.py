"""The checks of the eleven dimensions of claims."""
