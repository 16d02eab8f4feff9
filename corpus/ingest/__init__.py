"""Adding files, text and identifiers. corpus/tasks.py lists the stages in order."""
