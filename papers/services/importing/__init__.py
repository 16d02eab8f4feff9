"""Taking a bibliography's entries into the library: entries.py runs the other modules."""
