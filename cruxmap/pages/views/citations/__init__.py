"""Pages about citations: the audit, the review, and the works that a debate lacks."""
