"""The argument map page."""
