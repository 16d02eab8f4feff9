"""An essay's draft map: its likeliest claims, best first, and the links between them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cruxmap import folding
from cruxmap.claims.suggestions.drafting import relations, salience, speakers, statements, wording
from cruxmap.claims.suggestions.drafting.relations import Relation
from cruxmap.claims.suggestions.drafting.speakers import Voice
from cruxmap.claims.suggestions.drafting.statements import Cited, Statement
from cruxmap.corpus.readers.reading import Reading

# How many sentences are proposed: at most half of them, within these bounds.
_FEWEST, _MOST = 12, 150


@dataclass(frozen=True)
class Proposal:
    start: int
    end: int
    text: str
    voice: Voice
    score: float
    reason: str


@dataclass(frozen=True)
class Draft:
    claims: list[Proposal]
    links: list[Relation]


def draft(reading: Reading, citations: Sequence[Cited] = ()) -> Draft:
    prose = statements.of(reading, citations)
    rated = zip(prose, speakers.of(prose), salience.scores(prose), strict=True)
    room = min(max(len(prose) // 2, _FEWEST), _MOST)
    chosen: dict[str, tuple[Statement, Proposal]] = {}
    for statement, voice, (score, reason) in sorted(rated, key=lambda row: -row[2][0]):
        if not score or len(chosen) == room:
            break
        text = wording.of(statement, reading.text)
        if key := folding.letters(text):
            claim = Proposal(statement.start, statement.end, text, voice, score, reason)
            chosen.setdefault(key, (statement, claim))
    claims = [claim for _, claim in chosen.values()]
    against = {c.start for c in claims if c.voice.concedes or c.voice.speaker == "other"}
    links = relations.between(prose, {c.start: c.score for c in claims}, against)
    claims = []
    for statement, claim in chosen.values():
        parts = _parts(statement, claim, reading.text)
        claims += parts
        for ground in parts[1:]:
            reason = "The essay joins them with “because”."
            links.append(Relation(ground.start, "supports", claim.start, 0.7, reason))
    return Draft(claims, sorted(links, key=lambda link: -link.score))


def _parts(statement: Statement, whole: Proposal, text: str) -> list[Proposal]:
    """The claim, or else the two that it joins with "because"."""
    joint = relations.because(text[whole.start : whole.end])
    if not joint:
        return [whole]
    parts = []
    for start, end in (whole.start, whole.start + joint[0]), (whole.start + joint[1], whole.end):
        words = wording.of(replace(statement, start=start, end=end), text)
        if not folding.letters(words):
            return [whole]
        words = words[0].upper() + words[1:] + ("" if end == whole.end else ".")
        parts.append(replace(whole, start=start, end=end, text=words))
    return parts
