"""A Python client for the REST API."""
