"""Bibliography formats, one module each, all written from records."""
