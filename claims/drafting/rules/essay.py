"""An essay's outline, and the claims that a reviewer may add to it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from claims.drafting.rules import selection, sentence_citations, terms, thesis, tree, wording
from claims.drafting.rules.candidates import Essay
from claims.drafting.rules.layout import Layout
from claims.drafting.rules.proposals import Cited, Offer, Outline, Proposal
from claims.drafting.rules.statements import Citations
from corpus.readers.reading import Reading
from cruxcore.text import normalize, sentences

_SELECTED = "It was selected in the essay."


def outline(reading: Reading, citations: Sequence[Cited], question: str) -> Outline:
    """With no question, the title and the essay's recurring terms say what it is about."""
    essay = Essay(reading, citations, question)
    candidates = essay.candidates()
    theses, title = thesis.choose(essay, candidates)
    if not theses:
        return Outline(None, [], [])
    theses = theses[:2] if title else theses
    offers = [title] if title else []
    for other in theses[1:]:
        start, end = other.statement.start, other.statement.end
        offers.append(Offer(other.text, reading.text[start:end], start))
    claims = tree.arrange(essay, *selection.choose(essay, candidates, theses))
    return Outline(theses[0].proposal(), offers, claims)


def more(
    reading: Reading,
    citations: Sequence[Cited],
    question: str,
    at: int,
    taken: Collection[tuple[int, int]],
    limit: int = 4,
) -> list[Proposal]:
    """Further claims from around the claim at `at`, best first, each with its side towards it."""
    essay = Essay(reading, citations, question)
    near = essay.candidates(*essay.layout.surroundings(at))
    target = next((c for c in near if c.statement.start <= at < c.statement.end), None)
    said = [terms.of(reading.text[start:end]) for start, end in taken]
    found: list[Proposal] = []
    for candidate in sorted(near, key=lambda c: (not c.gives_a_reason, -c.weight)):
        start, end = candidate.statement.start, candidate.statement.end
        if len(found) >= limit:
            break
        if candidate.fault or candidate is target or any(a < end and start < b for a, b in taken):
            continue
        if all(terms.overlap(candidate.terms, earlier) < selection.REPEAT for earlier in said):
            said.append(candidate.terms)
            found.append(tree.linked(candidate, target, None))
    return found


def selected(reading: Reading, citations: Sequence[Cited], start: int, end: int) -> Proposal:
    """The claim in words that a person chose, however badly they read alone."""
    start, end = sorted(min(max(offset, 0), len(reading.text)) for offset in (start, end))
    if reading.text[start:end].strip():
        start, end = sentences.trimmed(reading.text, start, end)
    essay = Essay(reading, citations, "")
    written = normalize.one_line(reading.text[start:end])
    within = essay.citations.within(start, end)
    covered = [i for i, s in enumerate(essay.statements) if s.start < end and start < s.end]
    if covered:
        part = replace(essay.statements[covered[0]], start=start, end=end, citations=within)
        given = sentence_citations.one_each(
            [cited for index in covered for cited in essay.given[index]]
        )
        claim = tree.linked(replace(essay.sentence(covered[0], part), citations=given), None, None)
    else:
        text = wording.alone(wording.without_marks(reading.text, start, end, within)).text
        given = within + sentence_citations.in_heading(
            essay.layout, essay.citations, essay.layout.section_at(start)
        )
        starts = tuple(dict.fromkeys(cited.start for cited in sentence_citations.one_each(given)))
        claim = Proposal(start, end, text, 1.0, _SELECTED, citations=starts)
    text = claim.text if normalize.letters(claim.text) else written
    return replace(claim, text=text, score=1.0, reason=_SELECTED)


def nearby_citations(
    reading: Reading, citations: Sequence[Cited], at: int
) -> tuple[list[Cited], list[Cited]]:
    """Those of the paragraph at `at`, and the others of its section: each work once."""
    layout, index = Layout(reading), Citations(citations)
    if not layout.paragraphs:
        return [], []
    paragraph = layout.paragraphs[layout.paragraph_at(at)]
    close = sentence_citations.one_each(index.within(paragraph.start, paragraph.end))
    both = sentence_citations.one_each(close + index.within(*layout.surroundings(at)))
    return list(close), list(both[len(close) :])
