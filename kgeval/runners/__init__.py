"""Drive the system under test, and check what it made."""
