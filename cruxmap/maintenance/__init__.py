"""The library as a whole: backing up, restoring, verifying and purging."""
