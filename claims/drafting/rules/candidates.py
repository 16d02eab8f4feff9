"""Every sentence and heading of an essay as a possible claim, with all that is known of it."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from claims.drafting.rules import (
    faults,
    headings,
    salience,
    sentence_citations,
    speakers,
    statements,
    substance,
    terms,
    wording,
)
from claims.drafting.rules.layout import Layout, Role
from claims.drafting.rules.proposals import Cited, Kind, Proposal, Speaker
from claims.drafting.rules.speakers import Stance
from claims.drafting.rules.statements import Citations, Statement
from corpus.readers.reading import Reading

_LONGEST_QUOTE = 400
_SUBJECT = re.compile(
    r"(?P<subject>(?:[\w'’&-]+ ){1,5}?)(?:(?P<it>is|was|has|does)|are|were|have|do)(?:n['’]t)? "
)
_NO_SUBJECT = re.compile(
    r"\b(?:there|what|if|when|as|that|which|who|no|not|some|many|most|few|we|you|I|in|for|on)\b",
    re.IGNORECASE,
)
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
    def gives_a_reason(self) -> bool:
        return not substance.lacking(self.text)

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
            tuple(dict.fromkeys(cited.start for cited in self.citations)),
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
        self._topics = [
            terms.of(section.heading if section.role is Role.BODY else "")
            for section in self.layout.sections
        ]
        opponents = speakers.opponents(self.statements, reading.text)
        self.stances = speakers.stances(self.statements, self.layout, opponents)
        self.given = sentence_citations.of(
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
                if heading := self._heading(index):
                    yield heading
            if start <= statement.start < end:
                yield self.sentence(index, statement, first=statement.paragraph == first_paragraph)

    def sentence(self, index: int, statement: Statement, *, first: bool = False) -> Candidate:
        """`statement` is the sentence at this index, or a part of it."""
        stance, given = self.stances[index], self.given[index]
        plain = wording.without_marks(
            self.reading.text, statement.start, statement.end, statement.citations
        )
        text, reported = wording.alone(plain, self.subject.main, self._referents(index))
        cited = any(not c.doubtful for c in given)
        fault = "length" if statement.end - statement.start > _LONGEST_QUOTE else faults.of(text)
        if statement.is_quotation and (not cited or re.search(r"\b(?:[Ww]e|[Oo]ur)\b", text)):
            fault = fault or "quotation"
        if re.match(r"[a-z]+ ", statement.text):
            fault = fault or "fragment"
        if any(self._is_mostly_title(statement, c) for c in statement.citations):
            fault = fault or "signposting"
        speaker: Speaker = "author"
        if stance.opposed:
            speaker = "other"
        elif reported or statement.is_quotation or (cited and _reports_a_work(statement)):
            speaker = "cited"
        is_outcome = cited and not fault and self._follows_a_method(index)
        if is_outcome and speaker == "author":
            speaker = "cited"
        words = terms.of(text)
        weight, cues = 0.0, list[str]()
        if not fault:
            weight, cues = salience.weigh(statement, text, cited=cited, first=first)
            weight += 0.8 * self.subject.relevance(words) + 1.6 * self.subject.centrality(words)
            weight += 1.5 * terms.overlap(words, self._topics[statement.section])
            weight -= 0.4 * min(faults.unintroduced(text, self.subject.main), 2)
            weight += 0.6 * is_outcome - 0.8 * statement.is_quotation
        if stance.against:
            cues.insert(0, "is conceded" if stance.concedes else "gives an objection")
        reason = f"The sentence {' and '.join(cues[:2]) or 'uses the main terms of the essay'}."
        return Candidate(statement, text, fault, words, speaker, stance, given, weight, reason)

    def _follows_a_method(self, index: int) -> bool:
        """After the sentence that tells what a study did comes the one that tells what it found."""
        statement = self.statements[index]
        if statement.citations or speakers.OWN.search(statement.text):
            return False
        return any(
            earlier.citations and substance.lacking(earlier.text) == substance.METHOD
            for earlier in self.statements[index - min(statement.place, 3) : index]
        )

    def _is_mostly_title(self, statement: Statement, cited: Cited) -> bool:
        words = self.reading.text[cited.start : cited.end].split()
        in_title_case = sum(word[0].isupper() for word in words) > 0.7 * len(words)
        return in_title_case and len(words) > 0.6 * len(statement.text.split())

    def _heading(self, index: int) -> Candidate | None:
        first = self.statements[index]
        section = self.layout.sections[first.section]
        written = self.reading.text[section.start : section.heading_end]
        text = headings.claim(written, self.spelling)
        if not text or section.role not in (Role.BODY, Role.OBJECTIONS):
            return None
        given = sentence_citations.one_each(
            sentence_citations.in_heading(self.layout, self.citations, first.section)
        )
        end = section.start + len(written.partition("\n")[0])
        place = (self.layout.paragraph_at(section.start), first.section, 0, True)
        statement = Statement(section.start, end, section.heading, *place, False, given)
        words = terms.of(text)
        opening = self.stances[index : index + 6]
        against = sum(stance.against for stance in opening) * 2 > len(opening)
        return Candidate(
            statement,
            text,
            "",
            words,
            "cited" if any(not c.doubtful for c in given) else "author",
            Stance(against=against and (bool(given) or section.role is Role.OBJECTIONS)),
            given,
            4.0 + self.subject.relevance(words),
            "The heading states its section's point.",
            is_heading=True,
        )

    def _referents(self, index: int) -> dict[str, str]:
        """What a pronoun that opens the sentence stands for, if the paragraph leaves no doubt."""
        earlier = self.statements[index - min(self.statements[index].place, 6) : index]
        written = (self.reading.text[c.start : c.end] for s in earlier for c in s.citations)
        names = {words for words in written if _SURNAME.fullmatch(words)}
        found = dict.fromkeys(("he", "she"), names.pop()) if len(names) == 1 else {}
        # A short sentence about one of the essay's main subjects hands that subject on.
        before = earlier[-1].text if earlier else ""
        if len(before) < 140 and (clause := _SUBJECT.match(before)) and "," not in before:
            subject = clause["subject"].strip()
            is_plain = not _NO_SUBJECT.search(subject) and not speakers.CONTRAST.match(subject)
            if is_plain and terms.of(subject.split()[-1]) & self.subject.main:
                found["it" if clause["it"] else "they"] = subject
        return found


def _reports_a_work(statement: Statement) -> bool:
    return not speakers.OWN.search(statement.text) and bool(
        salience.FINDS.search(statement.text) or sentence_citations.CARRIES_ON.match(statement.text)
    )
