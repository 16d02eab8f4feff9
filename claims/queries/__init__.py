"""Reading debates, claims and links from the database. Nothing here writes."""
