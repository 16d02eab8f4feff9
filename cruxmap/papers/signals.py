"""How the layers above hear of a change to a paper, in the transaction that makes it."""

from django.dispatch import Signal

# Sent with `actor`, `paper` and `fields`, the names of what changed.
paper_changed = Signal()
