"""Relations, and the ways to word them."""
