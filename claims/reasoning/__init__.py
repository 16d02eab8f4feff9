"""What follows from the links. Plain functions that know nothing of Django."""
