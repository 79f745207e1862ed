"""Assess a wiki: its facts, its citations and its statements."""
