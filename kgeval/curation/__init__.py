"""Help people to write and correct gold."""
