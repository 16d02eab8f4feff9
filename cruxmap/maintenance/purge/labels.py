"""Taking the words of a paper's suggestions and citations out of the labels of actions.

The actions stay, since one may have accepted other papers' suggestions too. What they noted of
the purged suggestions is deleted with those.
"""

from typing import Any

from django.db.models import Q

from claims.models import Action, Suggestion, SuggestionChange
from claims.services.undo.action_labels import quoted
from cruxcore.history.models import Event
from cruxmap.maintenance.purge.extent import Extent

_LABEL = "work on a text that has been purged"


def erase(extent: Extent) -> None:
    changes = SuggestionChange.objects.filter(suggestion__any=extent.suggestions)
    wordings: list[Any] = [
        *Suggestion.objects.filter(pk__any=extent.suggestions).values("text", "quote", "label"),
        *changes.exclude(before=None).values_list("before", flat=True),
    ]
    words = {quoted(row[n]) for row in wordings for n in ("text", "quote", "label") if row.get(n)}
    # An action can name a suggestion that it did not change, such as the one it moved another to.
    naming = [
        pk
        for pk, label in Action.objects.values_list("pk", "label").iterator()
        if any(one in label for one in words)
    ]
    # Undo deleted the suggestions that such an action made, so nothing says whose words they had.
    undone = Q(undone_at__isnull=False, debate__drafts__sources__any=extent.sources)
    about = Q(pk__any=naming) | Q(pk__in=changes.values("action")) | undone
    citing = Q(object_id__any=extent.papers) | Q(before__citation__in=extent.citations)
    decided = Event.objects.filter(citing, object_type="paper", action="citation")
    about |= Q(batch__in=decided.values("batch"))
    Action.objects.filter(about).update(label=_LABEL)
