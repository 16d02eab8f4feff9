"""Authentication: members, their roles, passwords, invitations and tokens."""
