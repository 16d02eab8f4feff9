"""What an operator sees of the web process: its health, its log, its failures and its memory."""
