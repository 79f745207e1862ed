"""The schemas of gold, and of the files that stand beside it."""
