"""Support and rebuttal between an essay's claims, from its connectives and its structure.

A connective is trusted most. Structure alone gives a low score, and needs words in common.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from cruxmap.claims.drafting.salience import THESIS
from cruxmap.claims.drafting.statements import Statement, stems


def _opening(words: str, asides: str) -> re.Pattern[str]:
    return re.compile(rf"(?:and )?({words})\b|[^,;:]{{1,60}}?,? ({asides})\b", re.IGNORECASE)


CONTRAST = _opening(
    r"but|yet(?! another)|however|nevertheless|nonetheless|still(?=,)|even so|on the contrary",
    r"however(?=,)|nevertheless|nonetheless",
)
_CONSEQUENCE = _opening(
    r"so(?! far| long| much| many)|therefore|thus(?! far)|hence|consequently|as a result"
    r"|it follows|(?:this|that) (?:means|shows|suggests|implies|is why)|for (?:this|that) reason",
    r"therefore|thus|consequently",
)
_GROUND = _opening(
    r"for (?:example|instance)|after all|indeed|in fact|specifically|in particular"
    r"|(?:this|that)(?: is|['’]s) because|the reason is|because(?![^,]*,)",
    r"for example|for instance|after all",
)
_BECAUSE = re.compile(r",? because (?!of\b)")
# "Not X because Y" may deny the reason rather than X, and "because it" leaves Y without a subject.
_UNSAFE_CLAIM = re.compile(
    r"\b(?:not|never|just|only|simply|partly|mostly|if|whether|that)\b|n['’]t\b|\b(?:is|and|but)$",
    re.IGNORECASE,
)
_UNSAFE_GROUND = re.compile(r"(?:it|its|they|their|that|this|these|he|she|if)\b")
_POINTS_BACK = re.compile(r"(?:This|That|These|Those|It|Here)\b")
_CLAUSE = 5
_SHARED = 2


class Relation(NamedTuple):
    """Between two claims, each known by where its passage starts."""

    source: int
    kind: Literal["supports", "rebuts"]
    target: int
    score: float
    reason: str


def because(sentence: str) -> tuple[int, int] | None:
    """Where the claim ends and its ground starts, if both halves can stand alone."""
    joint = _BECAUSE.search(sentence)
    if not joint:
        return None
    claim, ground = sentence[: joint.start()], sentence[joint.end() :]
    in_brackets = claim.count("(") > claim.count(")")
    if in_brackets or min(len(claim.split()), len(ground.split())) < _CLAUSE:
        return None
    return None if _UNSAFE_CLAIM.search(claim) or _UNSAFE_GROUND.match(ground) else joint.span()


def between(
    statements: Sequence[Statement], scores: Mapping[int, float], against: set[int]
) -> list[Relation]:
    """The links among the statements whose starts have a score.

    `against` holds those that the author concedes or opposes, which support nothing of theirs.
    """
    found = list(_signalled(statements, scores, against))
    taken = against | {relation.source for relation in found}
    # What the author answers with "but" is not what they argue for.
    taken |= {relation.target for relation in found if relation.kind == "rebuts"}
    claims = [s for s in statements if s.start in scores]
    topics = {s.paragraph: s for s in claims if s.opens and s.start not in taken}
    topics = {number: s for number, s in topics.items() if not _POINTS_BACK.match(s.text)}
    # An essay states its thesis at its start or its end; a view in between is a step on the way.
    outer = {s.section for s in (*statements[:1], *statements[-1:])}
    theses = [s for s in claims if s.section in outer and s.start not in against]
    theses = [s for s in theses if THESIS.search(s.text)]
    thesis = max(theses, key=lambda s: scores[s.start], default=None)
    sections = set()
    for claim in sorted(claims, key=lambda s: -scores[s.start]):
        if claim.start in taken or claim is thesis:
            continue
        topic = topics.get(claim.paragraph)
        if topic and topic is not claim and _share(claim, topic) and not CONTRAST.match(claim.text):
            target, score, reason = topic, 0.35, "It develops its paragraph's opening sentence."
        elif thesis and claim.section not in sections and _share(claim, thesis):
            sections.add(claim.section)
            target, score, reason = thesis, 0.25, "It leads its section and echoes the thesis."
        else:
            continue
        if not _leads(found, target.start, claim.start):
            found.append(Relation(claim.start, "supports", target.start, score, reason))
    return found


def _signalled(
    statements: Sequence[Statement], scores: Mapping[int, float], against: set[int]
) -> Iterator[Relation]:
    for before, after in pairwise(statements):
        first, second = before.start, after.start
        if first not in scores or second not in scores or before.section != after.section:
            continue
        if cue := CONTRAST.match(after.text):
            if second not in against or first not in against:
                score = 0.7 if first in against else 0.45
                yield Relation(second, "rebuts", first, score, _told(cue))
        elif cue := _GROUND.match(after.text):
            yield Relation(second, "supports", first, 0.6, _told(cue))
        elif cue := _CONSEQUENCE.match(after.text):
            yield Relation(first, "supports", second, 0.6, _told(cue))


def _told(cue: re.Match[str]) -> str:
    return f"The essay joins them with “{(cue[1] or cue[2]).lower()}”."


def _share(one: Statement, other: Statement) -> bool:
    return len(stems(one.text) & stems(other.text)) >= _SHARED


def _leads(relations: list[Relation], start: int, goal: int) -> bool:
    """Whether links already run from one claim to the other, so that one back would be circular."""
    reached: set[int] = set()
    more = {start}
    while more:
        reached |= more
        more = {r.target for r in relations if r.source in more} - reached
    return goal in reached
