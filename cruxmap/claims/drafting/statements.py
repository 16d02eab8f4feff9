"""The sentences of a text's prose, each with its place in the structure and its citations."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from cruxmap import folding, sentences
from cruxmap.claims.drafting.proposals import Cited
from cruxmap.corpus.readers.reading import Reading

_BACK_MATTER = re.compile(
    r"[\W\d]*(?:(?:selected|key|verified) )?(?:references|bibliography|works cited|sources"
    r"|(?:foot|end)?notes|further reading|acknowledge?ments?)(?: (?:and|&) [\w ]+)?\W*",
    re.IGNORECASE,
)
_CAPTION = re.compile(r"(?:Fig(?:ure|\.)|Table|Photo|Image|Source) ?\d*[.:]|[—–] ")
_FINISHED = re.compile(r"""[.!?…:]["'”’»)\]]*(?:\[[^\]]*\]|[¹²³⁰⁴-⁹])*$""")
_COMMON = re.compile(
    r"about|also|been|because|being|between|both|cannot|could|does|each|even|every|from|have|here"
    r"|into|just|like|many|more|most|much|only|other|over|same|should|some|still|such|than|that"
    r"|their|them|then|there|these|they|things?|this|those|very|were|what|when|where|whether"
    r"|which|while|will|with|without|would|your|doesn|actually|really|something"
)


@dataclass(frozen=True)
class Statement:
    start: int
    end: int
    text: str
    paragraph: int
    section: int
    opens: bool
    closes: bool
    citations: tuple[Cited, ...]
    # The work that its section is about.
    heading_work: int | None


def of(reading: Reading, citations: Sequence[Cited]) -> list[Statement]:
    """Every sentence but those of headings, captions, source lines and reference lists."""
    text, headings, citations = (
        reading.text,
        sorted(reading.sections),
        sorted(citations, key=lambda cited: cited[:2]),
    )
    breaks = [gap.start() for gap in re.finditer(r"\n[^\S\n]*\n", text)]
    heading_starts, cited_starts = [h.start for h in headings], [c.start for c in citations]
    reach = {bisect_right(breaks, cited.start) for cited in citations if cited.listed}
    spans = sentences.spans(text)
    paragraphs = [bisect_right(breaks, start) for start, _ in spans]
    found: list[Statement] = []
    subjects: dict[int, int | None] = {}
    captions = set()
    for index, (start, end) in enumerate(spans):
        words, paragraph = folding.one_line(text[start:end]), paragraphs[index]
        section = bisect_left(heading_starts, end)
        heading = headings[section - 1] if section else None
        cited = citations[bisect_left(cited_starts, start) : bisect_left(cited_starts, end)]
        opens = index == 0 or paragraphs[index - 1] != paragraph
        closes = index + 1 == len(spans) or paragraphs[index + 1] != paragraph
        if opens and _CAPTION.match(words):
            captions.add(paragraph)
        is_label = opens and closes and not _FINISHED.search(words) and len(words.split()) < 14
        if is_label or (heading and start < heading.end):
            if heading and cited and not (found and found[-1].section == section):
                subjects[section] = subjects.get(section) or cited[0].work
            continue
        if heading and _BACK_MATTER.fullmatch(text[heading.start : heading.end]):
            continue
        if paragraph not in reach and paragraph not in captions:
            place = (paragraph, section, opens, closes)
            found.append(Statement(start, end, words, *place, tuple(cited), subjects.get(section)))
    return found


def stems(text: str) -> set[str]:
    """The words that carry a sentence's subject, cut so that their inflections agree."""
    words = re.findall(r"[^\W\d_]{4,}", text.lower())
    return {word.removesuffix("s")[:6] for word in words if not _COMMON.fullmatch(word)}
