"""Who may come in: members, their roles, passwords, invitations and tokens."""
