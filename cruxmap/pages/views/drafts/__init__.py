"""Starting a debate from a question, and reviewing its draft."""
