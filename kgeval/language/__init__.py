"""Compare words, names, values and predicates. Every kind of input is matched by these rules."""
