"""What a person does with a suggestion: accept, flip, reject, or take any of that back.

Accepting goes through the ordinary services, in a batch of its own that names both the person
and the method. Undoing it withdraws what that batch made.
"""

from typing import Any

from django.utils import timezone

from cruxmap.claims.models import Attribution, Claim, Debate, Link, Position, Suggestion
from cruxmap.claims.reasoning.graph import Basis, Kind
from cruxmap.claims.services import checks, claims, debates, links, tagging
from cruxmap.claims.suggestions import methods, offering, undoing
from cruxmap.corpus import passages
from cruxmap.corpus.models import Passage
from cruxmap.errors import Conflict, Invalid
from cruxmap.history.log import Actor, writing
from cruxmap.papers.models import Paper

OPPOSITES = {Kind.SUPPORTS.value: Kind.REBUTS.value, Kind.REBUTS.value: Kind.SUPPORTS.value}
_State, _Speaker = Suggestion.State, Suggestion.Speaker


@writing()
def accept(
    actor: Actor,
    suggestion: Suggestion,
    *,
    text: str | None = None,
    claim: Claim | None = None,
    speaker: str = "",
    checked: bool = False,
    uncited: bool = False,
    debate: Debate | None = None,
) -> None:
    """The options are for a claim: other words for it, or a `claim` to stand in its place, who
    is speaking, that the person has `checked` it against the cited paper or that it is
    `uncited` after all, and a debate to answer.
    """
    _check_waiting(suggestion)
    actor = Actor(actor.name, methods.for_history(suggestion.method))
    if not suggestion.is_claim:
        if text is not None or claim or speaker or checked or uncited or debate:
            raise Invalid("A suggested link is accepted as it stands. These are for a claim.")
        link = _accept_link(actor, suggestion)
        _decide(actor, suggestion, _State.ACCEPTED, link=link, batch=actor.batch)
        return
    claim = claim or claims.find_or_create(actor, suggestion.text if text is None else text)
    checks.not_withdrawn(claim, "claim")
    speaker, cited = speaker or suggestion.speaker, None if uncited else suggestion.cites
    evidence = _accept_claim(actor, suggestion, claim, speaker, cited, checked)
    if debate:
        debates.add_position(actor, debate, claim)
    _decide(actor, suggestion, _State.ACCEPTED, claim=claim, link=evidence, batch=actor.batch)
    _name_in_links(suggestion)


@writing()
def put_forward(actor: Actor, suggestion: Suggestion, debate: Debate) -> Position:
    suggestion.refresh_from_db()
    if not suggestion.claim:
        raise Invalid("Only an accepted claim can be put forward in a debate.")
    return debates.add_position(actor, debate, suggestion.claim)


@writing()
def flip(suggestion: Suggestion) -> None:
    """Turn support into rebuttal, or back. It still waits to be accepted."""
    _check_waiting(suggestion)
    if suggestion.kind not in OPPOSITES:
        raise Invalid("Only a link that supports or rebuts can be flipped.")
    suggestion.kind = OPPOSITES[suggestion.kind]
    suggestion.save(update_fields=["kind"])


@writing()
def reject(actor: Actor, suggestion: Suggestion) -> None:
    _check_waiting(suggestion)
    _decide(actor, suggestion, _State.REJECTED)


@writing()
def reopen(actor: Actor, suggestion: Suggestion) -> None:
    """Put it back in the queue, and withdraw whatever accepting it made."""
    suggestion.refresh_from_db()
    if suggestion.state == _State.WAITING:
        raise Conflict("This suggestion is still waiting, so there is nothing to undo.")
    if suggestion.batch:
        undoing.take_back(actor, suggestion.batch)
    Suggestion.objects.filter(pk=suggestion.pk).update(
        state=_State.WAITING, decided_by="", decided_at=None, claim=None, link=None, batch=None
    )
    suggestion.refresh_from_db()
    _name_in_links(suggestion)


def has_ends(suggestion: Suggestion) -> bool:
    """Whether what a suggested link joins is in the library, and no longer only suggested."""
    source = suggestion.source_paper_id or suggestion.source_claim_id
    return bool(source and suggestion.target_claim_id)


def _accept_claim(
    actor: Actor,
    suggestion: Suggestion,
    claim: Claim,
    speaker: str,
    cited: Paper | None,
    checked: bool,
) -> Link | None:
    paper = suggestion.paper
    assert paper
    checks.not_withdrawn(paper, "paper")
    if speaker not in _Speaker.values:
        raise Invalid(f"A speaker is author, cited or other, not {speaker!r}.", "speaker")
    if paper.kind != Paper.Kind.ESSAY and speaker == _Speaker.AUTHOR and not suggestion.concedes:
        return tagging.tag(actor, paper, Kind.SUPPORTS, claim, passage=_passage(actor, suggestion))
    stance = Attribution.Stance.CONCEDES if suggestion.concedes else Attribution.Stance.ASSERTS
    passage = None if speaker == _Speaker.OTHER else _passage(actor, suggestion)
    if passage:
        tagging.attribute(actor, claim, paper, stance, passage)
    if not cited or cited.withdrawn_at or cited == paper:
        return None
    # An essay's word for what a paper found is not the paper's finding.
    link = links.connect(actor, cited, Kind.SUPPORTS, claim, basis=Basis.ARGUMENT)
    if checked and cited.kind != Paper.Kind.ESSAY:
        links.edit(actor, link, basis=Basis.FINDING.value)
    if passage:
        tagging.attribute(actor, link, paper, stance, passage)
    if checked or not passage:
        tagging.attribute(actor, link, actor.name)
    return link


def _accept_link(actor: Actor, suggestion: Suggestion) -> Link:
    source, target = suggestion.source_paper or suggestion.source_claim, suggestion.target_claim
    if not source or not target:
        raise Invalid("Accept the claims that this link joins first.")
    passage = _passage(actor, suggestion) if suggestion.quote else None
    if isinstance(source, Paper):
        return tagging.tag(actor, source, suggestion.kind, target, passage=passage)
    link = tagging.tag(actor, source, suggestion.kind, target)
    if suggestion.paper:
        tagging.attribute(actor, link, suggestion.paper, passage=passage)
    return link


def _passage(actor: Actor, suggestion: Suggestion) -> Passage:
    """Found afresh, as the paper may have a newer text than the one that the method read."""
    assert suggestion.paper
    place = offering.locate(suggestion.paper, suggestion.quote, suggestion.start)
    if not place["document"]:
        return passages.quote(actor, suggestion.paper, place["quote"])
    start = place["start"]
    return passages.mark(actor, place["document"], start, start + len(place["quote"]))


def _check_waiting(suggestion: Suggestion) -> None:
    suggestion.refresh_from_db()
    if suggestion.state != _State.WAITING:
        raise Conflict(f"{suggestion.decided_by} has already {suggestion.state} this suggestion.")


def _decide(actor: Actor, suggestion: Suggestion, state: str, **made: Any) -> None:
    Suggestion.objects.filter(pk=suggestion.pk).update(
        state=state, decided_by=actor.name, decided_at=timezone.now(), **made
    )
    suggestion.refresh_from_db()


def _name_in_links(suggestion: Suggestion) -> None:
    for side in ("source", "target"):
        joined = Suggestion.objects.filter(**{f"{side}_suggestion": suggestion})
        joined.update(**{f"{side}_claim": suggestion.claim})
