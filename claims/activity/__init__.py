"""Reading the event log as sentences: an object's history, and a debate's changes."""
