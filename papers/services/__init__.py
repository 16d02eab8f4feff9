"""Finding, adding, editing, merging, importing and exporting the library's papers."""
