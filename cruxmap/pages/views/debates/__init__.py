"""Pages about debates, positions, claims and links."""
