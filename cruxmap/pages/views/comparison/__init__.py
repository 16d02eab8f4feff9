"""Papers and essays side by side: the evidence table, opposite readings, and definitions."""
