"""Searching the whole library: `results` gives papers and claims, and `upkeep` the index."""
