"""The queue of suggestions, evidence for a claim, and checking an essay against its sources."""
