"""A debate as the outline of a review, in Pandoc's Markdown.

It cites only papers that the debate's own .bib has, under the keys that they have there.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator

from claims.formats.bibliographies.survey import HEADINGS, Section, Survey
from claims.models import Attribution, Debate, Link
from claims.queries.scope import Scope
from corpus.models import Passage
from corpus.services import locators
from papers.bibliography import markdown
from papers.models import Paper

_VERBS = {
    "supports": "Support for",
    "rebuts": "Evidence against",
    "qualifies": "Limits to",
    "undercuts": "Doubts about",
    "underpins": "Grounds for",
}
_STANCES = {Attribution.Stance.ASSERTS: "Asserted by", Attribution.Stance.CONCEDES: "Conceded by"}
_Cited = list[tuple[Paper, Iterable[Passage]]]


def write(debate_id: int) -> Iterator[str]:
    debate = Debate.objects.get(pk=debate_id)
    scope = Scope(debate)
    survey = Survey(scope.positions)
    sections = defaultdict(list)
    for section in survey.sections():
        sections[section.position.debate_id].append(section)
    # A JSON string is a YAML string too.
    yield f"---\ntitle: {json.dumps(markdown.text(debate.question), ensure_ascii=False)}\n---\n\n"
    for question in scope.debates:
        yield f"# {'The positions' if question == debate else markdown.text(question.question)}\n\n"
        for words in filter(str.strip, (question.description, question.note)):
            yield f"{markdown.text(words)}\n\n"
        for section in sections[question.pk]:
            yield from _position(survey, section)
    yield "# References\n"


def _position(survey: Survey, section: Section) -> Iterator[str]:
    claim = section.position.claim
    yield f"## {markdown.text(section.position.label)}\n\n"
    yield f"{markdown.text(claim.text)} *({claim.status})*\n\n"
    for stance, words in _STANCES.items():
        cited: _Cited = [
            (voice.paper, [voice.passage] if voice.passage else [])
            for voice in section.voices
            if voice.paper and voice.stance == stance
        ]
        if cited:
            yield f"{words} {_citations(cited)}.\n\n"
    for side, links in section.evidence.items():
        if links:
            yield f"### {HEADINGS[side]}\n\n{''.join(_points(survey, links))}\n"
    if not any(section.evidence.values()):
        yield "No paper bears on it yet.\n\n"


def _points(survey: Survey, links: list[Link]) -> Iterator[str]:
    """A line for each thing that is argued, with every paper that argues it."""
    points: defaultdict[str, _Cited] = defaultdict(list)
    for link in links:
        point = f"{_VERBS[link.kind]} {survey.target(link)}"
        if link.defeated:
            point += ", which doesn’t follow"
        if link.source_paper:
            points[point].append((link.source_paper, link.passages.all()))
    return (f"- {point} {_citations(cited)}\n" for point, cited in points.items())


def _citations(cited: _Cited) -> str:
    pages: defaultdict[Paper, set[locators.Locator]] = defaultdict(set)
    for paper, passages in cited:
        own = [p for p in passages if p.paper_id == paper.pk and not p.withdrawn_at]
        if not own:
            pages.setdefault(paper, set())
        for passage in own:
            # A page is only good in the version that was quoted.
            pages[passage.merged_from or paper].update(filter(None, [locators.of(passage)]))
    keys = [_citation(paper, pages[paper]) for paper in pages if not paper.placeholder]
    # A paper that waits for its record is in no .bib, so citing it would leave a gap.
    waiting = [f"({markdown.text(str(p))}, awaiting its record)" for p in pages if p.placeholder]
    return " ".join([f"[{'; '.join(keys)}]"] * bool(keys) + waiting)


def _citation(paper: Paper, pages: set[locators.Locator]) -> str:
    return markdown.citation(paper.citekey) + (f", {locators.written(pages)}" if pages else "")
