"""Whose statement a sentence is, and which work the essay cites for it."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from cruxmap.claims.drafting import wording
from cruxmap.claims.drafting.relations import CONTRAST
from cruxmap.claims.drafting.statements import Statement

_SAYS = r"(?:say|said|argue|claim|insist|object|believe|think|assume|contend|maintain|hold|suppose)"
_OPPONENT = re.compile(
    r"\b(?:critics?|s[ck]eptics?|opponents?|detractors?|some(?: people)?|many(?: people)?"
    rf"|(?:one|you|someone) (?:might|may|could)) (?:(?:will|would|often|might|may|have) )?{_SAYS}"
    r"|\bit is (?:often|commonly|widely|sometimes) (?:said|claimed|argued|assumed|believed)"
    r"|\b(?:conventional wisdom|(?:common|usual|popular|obvious) (?:objection|view|belief)) "
    r"(?:is|holds|says)",
    re.IGNORECASE,
)
_REPORTED = re.compile(
    rf"\b(?:[Hh]e|[Ss]he|[Tt]hey|[A-Z]\w+|al\.)(?: \(\d+\))? {_SAYS}(?:s|e?d)?\b"
)
_OWN = re.compile(r"\b(?:I|[Mm]y)\b|^(?:But |And |So )?[Ww]e\b|^Why (?:this|it) matters")
_FINDS = re.compile(
    r"\b(?:show(?:s|ed|n|ing)?|f(?:inds?|ound|indings?)|demonstrat\w+|prov(?:e[sd]?|ing)"
    r"|argu(?:e[sd]?|ing)|report(?:s|ed)|conclu(?:ded|sion)|observed|discovered|according to)\b",
    re.IGNORECASE,
)
_CARRIES_ON = re.compile(
    r"(?:\w+, )?(?:they|their|he|she|his|her|the (?:authors?|team|paper|study|researchers))\b",
    re.IGNORECASE,
)
_CONCESSION = re.compile(
    r"(?:(?:admittedly|granted|to be sure|of course|yes|sure|true),|it(?: is|['’]s) true that"
    r"|(?:and )?I (?:concede|admit|grant|accept|agree)\b|\w+(?: is|['’]s| are) right that)",
    re.IGNORECASE,
)


class Voice(NamedTuple):
    # "other" is somebody whom the author reports in order to oppose.
    speaker: Literal["author", "cited", "other"]
    work: int | None
    concedes: bool


def of(statements: Sequence[Statement]) -> list[Voice]:
    voices: list[Voice] = []
    for index, statement in enumerate(statements):
        text = statement.text
        before = None if statement.opens or not index else statements[index - 1]
        after = statements[index + 1].text if index + 1 < len(statements) else ""
        own, concedes = bool(_OWN.search(text)), bool(_CONCESSION.match(text))
        # A citation that could not be resolved must not pass for its neighbour's.
        work = statement.heading_work
        follows = bool(before and not own and not CONTRAST.match(text))
        carries_on = follows and bool(_CARRIES_ON.match(text))
        if statement.citations:
            work = _first_work(statement)
        elif before and follows and before.citations:
            work = _first_work(before)
        elif carries_on and voices[-1].speaker != "author":
            work = voices[-1].work
        answered = CONTRAST.match(after) and _OWN.search(after) and _REPORTED.search(text)
        if not own and not concedes and (_OPPONENT.search(text) or answered):
            voices.append(Voice("other", _first_work(statement), False))
        elif carries_on and voices[-1].speaker != "author":
            voices.append(Voice(voices[-1].speaker, work, concedes))
        elif wording.drops_a_speaker(text) or (
            not own and (work or statement.citations) and (_FINDS.search(text) or carries_on)
        ):
            voices.append(Voice("cited", work, concedes))
        else:
            voices.append(Voice("author", work, concedes))
    return voices


def _first_work(statement: Statement) -> int | None:
    return next((cited.work for cited in statement.citations if cited.work), None)
