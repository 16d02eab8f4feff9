"""The pages for one work in several versions: possible duplicates, and passages to review."""
