"""What waits for a person at a terminal: the shell, and the review."""
