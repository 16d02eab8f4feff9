"""A debate as the public may read it, and as a static site made of those same pages."""
