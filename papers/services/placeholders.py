"""The one merge that needs no person: a placeholder that turns out to be a paper already here."""

from cruxcore.history.log import Actor, writing
from papers.models import Paper
from papers.services import editing, merging


@writing()
def fold(actor: Actor, placeholder: Paper, into: Paper) -> bool:
    """Give `into` all that the placeholder has, and its key. False if it is no placeholder."""
    placeholder.refresh_from_db()
    into.refresh_from_db()
    if not placeholder.placeholder or placeholder.withdrawn_at or into.merged_into_id:
        return False
    if placeholder == into:
        return False
    # Somebody has just asked for this work, by the placeholder's identifier.
    editing.restore(actor, into)
    reason = f"{placeholder} turned out to be a paper that the library had."
    merging.accept(actor, merging.pair(actor, into, placeholder, reason))
    return True
