"""Published benchmarks' own rules, kept apart so that their figures are reproduced."""
