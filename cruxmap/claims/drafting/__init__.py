"""A draft of a text's argument, by rules about how English argues. No database, no model."""
