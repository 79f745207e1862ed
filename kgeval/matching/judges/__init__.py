"""Judges rule on what the rules left open."""
