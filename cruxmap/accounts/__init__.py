"""Who may come in: the sign-in link and API tokens."""
