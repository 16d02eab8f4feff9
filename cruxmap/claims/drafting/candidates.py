"""Every sentence and heading of an essay as a possible claim, with all that is known of it."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cruxmap.claims.drafting import (
    faults,
    headings,
    salience,
    sources,
    speakers,
    statements,
    terms,
    wording,
)
from cruxmap.claims.drafting.layout import Layout, Role
from cruxmap.claims.drafting.proposals import Cited, Kind, Proposal, Speaker
from cruxmap.claims.drafting.speakers import Stance
from cruxmap.claims.drafting.statements import Citations, Statement
from cruxmap.corpus.readers.reading import Reading

LONGEST_QUOTE = 400
_SURNAME = re.compile(r"[A-ZÀ-Þ][a-zß-ÿ]+")


@dataclass(frozen=True, eq=False)
class Candidate:
    statement: Statement
    text: str
    # Why it cannot be proposed, or "".
    fault: str
    terms: frozenset[str]
    speaker: Speaker
    stance: Stance
    citations: tuple[Cited, ...]
    weight: float
    reason: str
    is_heading: bool = False

    @property
    def works(self) -> set[int]:
        return {cited.work for cited in self.citations if not cited.doubtful}

    def proposal(
        self, parent: int | None = None, kind: Kind = "supports", *, guessed: bool = True
    ) -> Proposal:
        return Proposal(
            self.statement.start,
            self.statement.end,
            self.text,
            round(1 / (1 + math.exp(min(2 - self.weight, 5))), 3),
            self.reason,
            self.speaker,
            self.stance.concedes,
            tuple(cited.start for cited in self.citations),
            parent,
            kind,
            guessed,
        )


class Essay:
    """A text, read for drafting."""

    def __init__(self, reading: Reading, citations: Sequence[Cited], question: str) -> None:
        self.reading = reading
        self.layout = Layout(reading)
        self.citations = Citations(citations)
        self.statements = statements.of(reading.text, self.layout, self.citations)
        sentences = [statement.text for statement in self.statements]
        self.subject = terms.Subject(question, reading.title or "", map(terms.of, sentences))
        self.spelling = headings.Spelling("\n".join(sentences))
        opponents = speakers.opponents(self.statements, reading.text)
        self.stances = speakers.stances(self.statements, self.layout, opponents)
        self.given = sources.of(
            reading.text, self.statements, self.stances, self.layout, self.citations, opponents
        )

    def candidates(self, start: int = 0, end: int | None = None) -> list[Candidate]:
        """Those that begin within the span, in the order of the text."""
        end = len(self.reading.text) if end is None else end
        return [c for c in self._candidates(start, end) if start <= c.statement.start < end]

    def _candidates(self, start: int, end: int) -> Iterator[Candidate]:
        section, first_paragraph = -1, -1
        for index, statement in enumerate(self.statements):
            if statement.section != section:
                section, first_paragraph = statement.section, statement.paragraph
                if heading := self._heading(statement, self.stances[index]):
                    yield heading
            if start <= statement.start < end:
                yield self.sentence(index, statement, first=statement.paragraph == first_paragraph)

    def sentence(self, index: int, statement: Statement, *, first: bool = False) -> Candidate:
        """`statement` is the sentence at this index, or a part of it."""
        stance, given = self.stances[index], self.given[index]
        plain = wording.without_marks(
            self.reading.text, statement.start, statement.end, statement.citations
        )
        text, reported = wording.alone(plain, self.subject.main, self._person(index))
        cited = any(not c.doubtful for c in given)
        fault = "length" if statement.end - statement.start > LONGEST_QUOTE else faults.of(text)
        if statement.is_quotation and not cited:
            fault = fault or "quotation"
        speaker: Speaker = "author"
        if stance.opposed:
            speaker = "other"
        elif reported or statement.is_quotation or (cited and _reports_a_work(statement)):
            speaker = "cited"
        words = terms.of(text)
        weight, cues = 0.0, list[str]()
        if not fault:
            weight, cues = salience.weigh(statement, text, cited=cited, first=first)
            weight += 0.8 * self.subject.relevance(words) + 1.6 * self.subject.centrality(words)
            weight -= 0.8 * statement.is_quotation
        if stance.against:
            cues.insert(0, "is conceded" if stance.concedes else "gives an objection")
        reason = f"The sentence {' and '.join(cues[:2]) or 'uses the main terms of the essay'}."
        return Candidate(statement, text, fault, words, speaker, stance, given, weight, reason)

    def _heading(self, first: Statement, stance: Stance) -> Candidate | None:
        section = self.layout.sections[first.section]
        written = self.reading.text[section.start : section.heading_end]
        text = headings.claim(written, self.spelling)
        if not text or section.role not in (Role.BODY, Role.OBJECTIONS):
            return None
        given = sources.one_each(sources.in_heading(self.layout, self.citations, first.section))
        end = section.start + len(written.partition("\n")[0])
        place = (self.layout.paragraph_at(section.start), first.section, 0, True)
        statement = Statement(section.start, end, section.heading, *place, False, given)
        words = terms.of(text)
        return Candidate(
            statement,
            text,
            "",
            words,
            "cited" if any(not c.doubtful for c in given) else "author",
            Stance(against=section.role is Role.OBJECTIONS),
            given,
            3.2 + self.subject.relevance(words),
            "The heading states its section's point.",
            is_heading=True,
        )

    def _person(self, index: int) -> str:
        """Who "he" or "she" is, if the paragraph so far has cited one person by surname."""
        statement = self.statements[index]
        earlier = self.statements[index - min(statement.place, 6) : index]
        written = (self.reading.text[c.start : c.end] for s in earlier for c in s.citations)
        names = {words for words in written if _SURNAME.fullmatch(words)}
        return names.pop() if len(names) == 1 else ""


def _reports_a_work(statement: Statement) -> bool:
    return not speakers.OWN.search(statement.text) and bool(
        salience.FINDS.search(statement.text) or sources.CARRIES_ON.match(statement.text)
    )
