"""The web pages. Thin: they read through queries and write through services."""
