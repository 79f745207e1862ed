"""Gold items turned into checks, and checks into results."""
