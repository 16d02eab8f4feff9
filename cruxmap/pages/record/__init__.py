"""The record: decisions, histories, and what changed in a debate."""
