"""Models that answer a batch of requests which the rules left open."""
