"""Bibliography formats, one module for each. They know nothing of Django."""
