"""Reference lists: find their entries (`lists`), and read each into its fields (`parsing`)."""
