"""What an operator sees of the web process: its health, its log and its failures."""
