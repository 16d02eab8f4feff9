"""A view set for each resource. base.py has what they share."""
