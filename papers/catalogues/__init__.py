"""Clients for the outside catalogues. Each turns its replies into records."""
