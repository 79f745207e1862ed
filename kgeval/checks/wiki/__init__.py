"""The checks of a wiki: against gold, and on its own."""
