"""A reader for each bibliography format. any_format.py chooses among them."""
