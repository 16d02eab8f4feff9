"""Finding the citations in a text, and tying each to a work."""
