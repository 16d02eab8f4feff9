"""Pages about papers: adding, browsing, reading and exporting them."""
