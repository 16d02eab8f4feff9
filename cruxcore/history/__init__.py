"""The append-only log of every change, and the transaction that changes are made in."""
