"""What an operator sees of the web process: its health and its log."""
