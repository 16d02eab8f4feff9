"""Which citations an essay gives for each sentence.

A citation is carried to the sentences that go on reporting the work, and from a heading to its
section. It stops where the author turns or speaks for themselves.
"""

import re
from collections.abc import Collection, Sequence

from cruxmap.claims.drafting import polarity
from cruxmap.claims.drafting.layout import Layout
from cruxmap.claims.drafting.proposals import Cited
from cruxmap.claims.drafting.speakers import CONTRAST, OWN, Stance
from cruxmap.claims.drafting.statements import Citations, Statement

CARRIES_ON = re.compile(
    r"(?:\w+, )?(?:they|their|he|she|his|her|(?:the|its|this) (?:authors?|team|paper|study"
    r"|researchers))\b",
    re.IGNORECASE,
)
_DISPUTES = re.compile(
    r"\b(?:contrary to|unlike|despite|pace|contra|against|in contrast (?:to|with)|contradicts?"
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
    carried: tuple[Cited, ...] = ()
    distance, section = 0, -1
    for statement, stance in zip(statements, stances, strict=True):
        turns = bool(CONTRAST.match(statement.text) or OWN.search(statement.text))
        carries_on = bool(CARRIES_ON.match(statement.text)) or statement.is_quotation
        distance = 0 if carries_on else distance + 1
        leaves = statement.section != section or not (statement.place or carries_on)
        if leaves or turns or distance > _CARRIED_SENTENCES:
            carried = ()
        section = statement.section
        own = tuple(c for c in statement.citations if not _is_disputed(text, statement, c))
        if any(not cited.doubtful for cited in statement.citations):
            # A link on a few words in mid-sentence backs those words, not the next sentence.
            carried = tuple(c for c in own if not c.doubtful) if _reports(statement) else ()
            distance, given = 0, own
        else:
            given = own + carried
        if not stance.replies and not (turns and polarity.denies(statement.text)):
            given += in_heading(layout, citations, section)
        if not stance.against:
            given = tuple(cited for cited in given if cited.work not in opponents)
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
        re.search(r"\b(?:study|paper|trial|survey|experiment|published|review)\b", statement.text)
    )


def _is_disputed(text: str, statement: Statement, cited: Cited) -> bool:
    before = text[max(statement.start, cited.start - 60) : cited.start]
    return bool(_DISPUTES.search(before) or _DISPUTED.match(text, cited.end, statement.end))
