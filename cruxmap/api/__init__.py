"""The REST API. Thin: it reads through queries and writes through services."""
