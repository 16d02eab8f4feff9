"""How the layers above hear of a new text."""

from django.dispatch import Signal

# Sent with `actor` and `document`, in the transaction that makes it a paper's current text.
text_stored = Signal()
