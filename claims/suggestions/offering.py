"""Saving a suggestion, for every method that makes them.

A suggestion is known by what it says and by its quote's fingerprint, never by its method or its
offsets. So one that was rejected does not return from another method or from a revised text.
Both functions return the earlier suggestion if there is one, whatever became of it, and None if
the library has the thing already.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from django.db.models import Q

from claims.models import Claim, Suggestion
from claims.reasoning.graph import Kind
from claims.services import validation
from claims.suggestions import waiting
from corpus import anchors
from corpus.services import documents, passages
from cruxcore.errors import Invalid
from cruxcore.history.log import writing
from cruxcore.text import normalize
from papers.models import Paper

LINK_KINDS = tuple(kind.value for kind in Kind if not kind.points_at_link)
_LONGEST_METHOD = 100
_PLACE = ("document", "start", "page", "quote", "citations")
# A method offers many quotes from one text, and folding it is the slow part.
_haystack = lru_cache(maxsize=2)(anchors.Haystack)


def offer_claim(
    method: str,
    paper: Paper,
    text: str,
    quote: str,
    *,
    near: int | None = None,
    speaker: str = Suggestion.Speaker.AUTHOR,
    concedes: bool = False,
    cites: Paper | None = None,
    citations: Sequence[tuple[int, int]] = (),
    score: float,
    reason: str = "",
) -> Suggestion | None:
    """Propose that `paper` makes this claim in these words. `near` picks among repeats of them."""
    if speaker not in Suggestion.Speaker.values:
        raise Invalid(f"A speaker is author, cited or other, not {speaker!r}.", "speaker")
    new = Suggestion(
        text=validation.line(text, "text", "Write the claim as one sentence."),
        speaker=speaker,
        concedes=concedes,
        cites=None if cites == paper else cites,
        citations=list(citations),
        **_about(method, Suggestion.CLAIM, score, reason),
        **locate(paper, quote, near),
    )
    with writing():
        quoting = paper.suggestions.filter(
            draft=None, kind=Suggestion.CLAIM, fingerprint=new.fingerprint
        )
        said = normalize.letters(new.text)
        return _keep(new, next((s for s in quoting if normalize.letters(s.text) == said), None))


def offer_link(
    method: str,
    source: Paper | Claim | Suggestion,
    kind: str,
    target: Claim | Suggestion,
    *,
    paper: Paper | None = None,
    quote: str = "",
    near: int | None = None,
    score: float,
    confident: bool = False,
    reason: str = "",
) -> Suggestion | None:
    """Propose a link. `paper` is the one that argues so, if the source is not itself a paper."""
    if kind not in LINK_KINDS:
        raise Invalid(f"A suggested link is one of {', '.join(LINK_KINDS)}; not {kind!r}.", "kind")
    if source == target:
        raise Invalid("A claim cannot be linked to itself.", "target_claim")
    if isinstance(source, Paper):
        if paper and paper != source:
            raise Invalid("A link from a paper can only quote that paper.", "quote")
        paper = source
    if quote and not paper:
        raise Invalid("Say which paper the quote is from.", "paper")
    place = locate(paper, quote, near) if paper and quote else {"paper": paper}
    about = _about(method, kind, score, reason)
    with writing():
        start, finish = _end("source", source), _end("target", target)
        new = Suggestion(confident=confident, **about, **place, **start, **finish)
        same = Suggestion.objects.filter(
            Q(kind=kind) | Q(offered_as=kind), Q(**start, _connector=Q.OR), draft=None
        ).filter(Q(**finish, _connector=Q.OR))
        # Each passage of a paper is its own evidence, but two claims are linked only once.
        if isinstance(source, Paper):
            same = same.filter(fingerprint=new.fingerprint)
        return _keep(new, same.first())


def locate(paper: Paper, quote: str, near: int | None) -> dict[str, Any]:
    """The fields that place a quote in the paper's full text, or else in its abstract."""
    if not normalize.letters(quote):
        raise Invalid("Give the words to quote.", "quote")
    for document in (*filter(None, [documents.current(paper)]), None):
        text = document.text if document else paper.abstract
        if found := _haystack(text).find(quote):
            start, end = min(found, key=lambda span: abs(span[0] - (near or 0)))
            passages.check_length(text[start:end])
            return {
                "paper": paper,
                "document": document,
                "start": start,
                "page": document.page_at(start) if document else None,
                "quote": text[start:end],
                "fingerprint": normalize.fingerprint(text[start:end]),
            }
    held = "text" if paper.has_full_text else "abstract"
    raise Invalid(f"That quote is not in the {held} of {paper.short_name}.", "quote")


def _about(method: str, kind: str, score: float, reason: str) -> dict[str, Any]:
    method = validation.line(method, "method", "Name the method that proposes this.")
    if len(method) > _LONGEST_METHOD:
        raise Invalid(f"A method's name has at most {_LONGEST_METHOD} characters.", "method")
    if not 0 <= score <= 1:
        raise Invalid(f"A score is from 0 to 1, not {score}.", "score")
    reason = validation.note(reason, "reason")
    return {"method": method, "kind": kind, "offered_as": kind, "score": score, "reason": reason}


def _end(side: str, end: Paper | Claim | Suggestion) -> dict[str, Any]:
    if not isinstance(end, Suggestion):
        return {f"{side}_{'paper' if isinstance(end, Paper) else 'claim'}": end}
    if end.draft:
        raise Invalid("That suggestion is part of a debate's draft.", f"{side}_suggestion")
    if not end.is_claim:
        raise Invalid("A link's end must be a claim, not a link.", f"{side}_suggestion")
    end.refresh_from_db(fields=["claim"])
    return {f"{side}_suggestion": end, **({f"{side}_claim": end.claim} if end.claim else {})}


def _keep(new: Suggestion, earlier: Suggestion | None) -> Suggestion | None:
    if earlier:
        if earlier.fingerprint == new.fingerprint and earlier.document_id != new.document_id:
            # The same words in a revised text: the link to the place should lead there.
            for name in _PLACE:
                setattr(earlier, name, getattr(new, name))
            earlier.save(update_fields=_PLACE)
        return earlier
    new.save()
    if Suggestion.objects.filter(waiting.in_library(), pk=new.pk).exists():
        Suggestion.objects.filter(pk=new.pk).delete()
        return None
    return new
