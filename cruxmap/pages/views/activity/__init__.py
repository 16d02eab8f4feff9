"""Pages for decisions, histories, and what changed in a debate."""
