"""Which citations an essay gives for each sentence.

A citation is carried to the sentences that go on reporting the work, and from a heading to its
section. It stops where the author turns or speaks for themselves.
"""

import re
from collections.abc import Collection, Sequence

from claims.drafting.rules import polarity
from claims.drafting.rules.layout import Layout
from claims.drafting.rules.proposals import Cited
from claims.drafting.rules.speakers import CONTRAST, OWN, Stance
from claims.drafting.rules.statements import Citations, Statement

CARRIES_ON = re.compile(
    r"(?:\w+, )?(?:they|their|he|she|his|her|(?:the|its|this) (?:authors?|team|paper|study"
    r"|researchers))\b",
    re.IGNORECASE,
)
_DISPUTES = re.compile(
    r"\b(?:contrary to|unlike|despite|before|pace|contra|against|in contrast (?:to|with)"
    r"|contradicts?"
    r"|refutes?|disagrees? with|inconsistent with|fail(?:s|ed)? to replicate)\b[^,;.]{0,30}$",
    re.IGNORECASE,
)
_DISPUTED = re.compile(
    r"[^,;.]{0,40}?\b(?:(?:is|are|was|were) (?:\w+ )?(?:wrong|mistaken|flawed|misleading)"
    r"|overstates?|exaggerates?|overlook(?:s|ed)|ignore[sd]|gets? \w+ wrong)\b"
)
_POINTS_TO_SOURCE = re.compile(r"\(?(?:see|cf|sources?|e\.g)\b", re.IGNORECASE)
_CARRIED_SENTENCES = 4


def of(
    text: str,
    statements: Sequence[Statement],
    stances: Sequence[Stance],
    layout: Layout,
    citations: Citations,
    opponents: Collection[int],
) -> list[tuple[Cited, ...]]:
    found: list[tuple[Cited, ...]] = []
    # The work that is being reported, and how many sentences ago it last was.
    reported: tuple[Cited, ...] = ()
    distance, section = 0, -1
    for statement, stance in zip(statements, stances, strict=True):
        turns = bool(CONTRAST.match(statement.text) or OWN.search(statement.text))
        carries_on = bool(CARRIES_ON.match(statement.text)) or statement.is_quotation
        if statement.section != section or not (statement.place or carries_on):
            reported = ()
        section = statement.section
        distance = 0 if carries_on else _CARRIED_SENTENCES + 1 if turns else distance + 1
        # An essay names its opponent all the time, and cites them only for their own views.
        named = [c for c in statement.citations if stance.opposed or c.work not in opponents]
        given = own = tuple(c for c in named if not _is_disputed(text, statement, c))
        if any(not cited.doubtful for cited in named):
            # A link on a few words in mid-sentence backs those words, not the next sentence.
            reported = tuple(c for c in own if not c.doubtful) if _reports(statement) else ()
            # Under a work's own heading, others are named only to be compared with it.
            if subjects := {c.work for c in in_heading(layout, citations, section)}:
                reported = tuple(c for c in reported if c.work in subjects) or reported
            distance = 0
        elif distance <= _CARRIED_SENTENCES and (carries_on or not stance.signalled):
            given += tuple(c for c in reported if stance.against or c.work not in opponents)
        if not (stance.replies or stance.opposed or (turns and polarity.denies(statement.text))):
            given += in_heading(layout, citations, section)
        if statement.place and found and _POINTS_TO_SOURCE.match(statement.text):
            found[-1] = one_each(found[-1] + own)
        found.append(one_each(given))
    return found


def in_heading(layout: Layout, citations: Citations, section: int) -> tuple[Cited, ...]:
    return citations.within(layout.sections[section].start, layout.sections[section].heading_end)


def one_each(citations: Sequence[Cited]) -> tuple[Cited, ...]:
    """The first mention of each work."""
    first: dict[int, Cited] = {}
    for cited in citations:
        first.setdefault(cited.work, cited)
    return tuple(first.values())


def _reports(statement: Statement) -> bool:
    """Whether the sentence is about the work, which it then names in its first words."""
    return statement.citations[0].start - statement.start < 60 or bool(
        re.search(
            r"\b(?:study|paper|trial|survey|experiment|published|review|analysis)\b", statement.text
        )
    )


def _is_disputed(text: str, statement: Statement, cited: Cited) -> bool:
    before = text[max(statement.start, cited.start - 60) : cited.start]
    return bool(_DISPUTES.search(before) or _DISPUTED.match(text, cited.end, statement.end))
