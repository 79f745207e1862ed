"""The verdicts of `kgeval diff`."""
