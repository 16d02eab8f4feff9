"""Matching a citation to a work, and auditing it. Plain functions, no Django."""
