"""Background jobs. The job table is the source of truth, whichever worker runs them."""
