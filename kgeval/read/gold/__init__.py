"""Read gold of each kind."""
