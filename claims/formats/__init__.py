"""Importing and exporting debates. registry.py lists the writers, and detect.py the readers."""
