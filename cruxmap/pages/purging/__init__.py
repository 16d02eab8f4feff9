"""Purging a document."""
