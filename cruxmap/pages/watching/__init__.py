"""Retractions and newer versions."""
