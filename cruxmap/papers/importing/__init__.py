"""Taking a bibliography's entries into the library: matching.py, keys.py, then entries.py."""
