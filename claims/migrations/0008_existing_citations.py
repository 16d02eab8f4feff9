"""Give the claims that wait in the queue the places of their citations.

They name only the cited paper, and so would not follow a citation that is corrected or found later.
"""

from collections import Counter
from typing import Any

from django.db import migrations


def place_citations(apps: Any, _: Any) -> None:
    suggestions = apps.get_model("claims", "Suggestion").objects
    waiting = suggestions.filter(method="essay rules", kind="claim", state="waiting", draft=None)
    for document in set(waiting.exclude(document=None).values_list("document", flat=True)):
        text = apps.get_model("corpus", "Document").objects.values_list("text", flat=True)
        text = text.get(pk=document)
        rows = apps.get_model("corpus", "Citation").objects.filter(document=document)
        seen: Counter[int] = Counter()
        citations = []
        # Numbered as in claims/drafting/citations.py: "[1, 2]" is two citations with one start.
        for citation in rows.order_by("start", "id"):
            citation.place = [citation.start, seen[citation.start]]
            seen[citation.start] += 1
            if not citation.dismissed:
                citations.append(citation)
        for claim in waiting.filter(document=document):
            if not claim.citations and (given := _given_for(claim, citations, text)):
                suggestions.filter(pk=claim.pk).update(citations=[one.place for one in given])


def _given_for(claim: Any, citations: list[Any], text: str) -> list[Any]:
    """Errs towards none, with which the claim keeps the paper that it names."""
    own = [one for one in citations if _in_sentence(one, claim, text)]
    first = next((one.paper_id for one in own if one.paper_id not in (None, claim.paper_id)), None)
    if first == claim.cites_id:
        return own
    # The rules also took a work from the sentences before, or from the section's heading.
    same = [one for one in citations if claim.cites_id and one.paper_id == claim.cites_id]
    earlier = [one for one in same if one.start < claim.start]
    return [one for one in same if one in own][:1] or earlier[-1:]


def _in_sentence(citation: Any, claim: Any, text: str) -> bool:
    end = claim.start + len(claim.quote)
    if claim.start <= citation.start < end:
        return True
    # The quote may be one half of a sentence that was split at "because".
    span = text[min(claim.start, citation.start) : max(end, citation.end)]
    return "".join(span.split()) in "".join(citation.sentence.split())


class Migration(migrations.Migration):
    dependencies = [("claims", "0007_existing_privacy")]

    operations = [migrations.RunPython(place_citations, migrations.RunPython.noop)]
