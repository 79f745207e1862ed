"""Runs, keys and standings, in one SQLite file. Only redacted reports leave it."""
