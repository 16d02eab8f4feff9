"""Arranging the chosen claims under the position.

Each section has a head: its heading, or else its weightiest claim in the author's voice. Findings
go under the head, and a reply under the objection that it follows. A claim with no clear parent
goes under the position, where a wrong guess misleads least.
"""

from collections.abc import Sequence

from claims.drafting.rules import salience, substance
from claims.drafting.rules.candidates import Candidate, Essay
from claims.drafting.rules.layout import Role
from claims.drafting.rules.proposals import Kind, Proposal
from claims.drafting.rules.speakers import CONTRAST

# What a sentence gains by reporting a work says nothing of how general its point is.
_CITED_WEIGHT = 1.5


def arrange(
    essay: Essay, main: Sequence[Candidate], further: Sequence[Candidate]
) -> list[Proposal]:
    """The main claims come first, and within each group parents come before their children."""
    parents: dict[Candidate, Candidate | None] = {}
    ordered: list[Candidate] = []
    for group in main, further:
        for candidate in sorted(group, key=_seniority):
            parents[candidate] = _parent(essay, candidate, parents)
        ordered += sorted(group, key=lambda c: (_depth(c, parents), -c.weight))
    places = {candidate: index for index, candidate in enumerate(ordered)}
    return [
        linked(candidate, parent, places[parent] if parent else None)
        for candidate in ordered
        for parent in [parents[candidate]]
    ]


def linked(candidate: Candidate, parent: Candidate | None, index: int | None) -> Proposal:
    """The proposal, with its side towards the parent, or towards the position if that is None."""
    stance = candidate.stance
    rebuts = stance.against != bool(parent and parent.stance.against)
    kind: Kind = "rebuts" if rebuts else "supports"
    if stance.against:
        signalled = stance.signalled
    else:
        signalled = stance.replies and bool(CONTRAST.match(candidate.statement.text))
    return candidate.proposal(index, kind, guessed=not (rebuts and signalled))


def _seniority(candidate: Candidate) -> tuple[bool, bool, bool, float]:
    """A claim can only go under one that sorts before it, so there are no circles."""
    is_reply = candidate.stance.replies
    weight = candidate.weight - _CITED_WEIGHT * _is_finding(candidate)
    return not candidate.is_heading, is_reply, substance.is_detail(candidate.text), -weight


def _is_finding(candidate: Candidate) -> bool:
    return bool(candidate.works) and candidate.speaker != "other"


def _depth(candidate: Candidate, parents: dict[Candidate, Candidate | None]) -> int:
    parent = parents[candidate]
    return 1 + _depth(parent, parents) if parent else 0


def _parent(
    essay: Essay, candidate: Candidate, placed: dict[Candidate, Candidate | None]
) -> Candidate | None:
    statement, stance = candidate.statement, candidate.stance
    section = essay.layout.sections[statement.section]
    near = [c for c in placed if c.statement.section == statement.section]
    if stance.replies:
        objections = [c for c in near if c.stance.against and c.statement.start < statement.start]
        latest = max(objections, key=lambda c: c.statement.start, default=None)
        if latest and (
            section.role is Role.OBJECTIONS or statement.paragraph - latest.statement.paragraph < 5
        ):
            return latest
    allies = [c for c in near if c.stance.against == stance.against and _depth(c, placed) < 2]
    if heading := next((c for c in allies if c.is_heading), None):
        return heading
    if salience.LISTS_A_POINT.match(statement.text):
        return None
    if not allies and section.parent is not None and _is_finding(candidate):
        # Sections that each present one work are gathered by the part that they belong to, but one
        # goes under another only if it takes up the same subject.
        particular = candidate.terms - essay.subject.main
        allies = [
            c
            for c, parent in placed.items()
            if not parent
            and c.stance.against == stance.against
            and section.parent in (c.statement.section, _part(essay, c))
            and (c.statement.section == section.parent or c.terms & particular)
        ]
    # One work's result is no reason for another's.
    allies = [c for c in allies if not substance.is_detail(c.text) or c.works & candidate.works]
    closest = max(allies, key=lambda c: _closeness(essay, candidate, c), default=None)
    return closest if closest and _closeness(essay, candidate, closest) >= 2 else None


def _part(essay: Essay, candidate: Candidate) -> int | None:
    return essay.layout.sections[candidate.statement.section].parent


def _closeness(essay: Essay, candidate: Candidate, other: Candidate) -> float:
    """2 or more if the one may be taken to back the other."""
    shared = candidate.terms & other.terms
    distance = abs(candidate.statement.paragraph - other.statement.paragraph)
    role = essay.layout.sections[candidate.statement.section].role
    under_heading = role in (Role.BODY, Role.OBJECTIONS)
    return (
        0.7 * len(shared - essay.subject.main)
        + 0.3 * len(shared & essay.subject.main)
        + (1.5 if not distance else 0.5 if distance == 1 else 0)
        + 1.5 * (under_heading and (_is_finding(candidate) or substance.is_detail(candidate.text)))
    )
