"""A store on disk, and its history."""
