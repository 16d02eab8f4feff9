"""Signals that papers sends to the layers above, within the transaction of the change."""

from django.dispatch import Signal

# Sent with `actor`, `paper` and `fields`, the names of what changed. An import sends one for
# all the papers that a batch makes or fills in, with the rest as `others`.
paper_changed = Signal()
# Sent with `moves`, `kept` and `absorbed`. Each layer moves its own rows, through `moves`.
papers_merged = Signal()
# Sent with `actor` and the two `papers`, once the moves are undone, to sort out work done since.
papers_parted = Signal()
