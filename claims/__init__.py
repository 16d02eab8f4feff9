"""Debates, claims, the links between them, and what follows from those."""
