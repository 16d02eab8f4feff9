"""Why a debate stands as it does, and what would change it."""
