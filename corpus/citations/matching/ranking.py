"""Ordering candidates by how well they suit the text around a citation."""

import math
import re
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass

from corpus.citations.candidate import Candidate
from corpus.citations.matching import agreement, vocabulary
from corpus.citations.mention import Written
from cruxcore.text import normalize
from papers import names

_QUOTED = re.compile('["“]([^"“”]{4,80})["”]')
_MOST = 8
_TITLE_WEIGHT = 2.0
_USUAL_LENGTH = 70
# Telling words that a paragraph must share with an abstract to be taken as describing it.
CONVINCING = 10


@dataclass(frozen=True)
class Context:
    # From the citation's first word to the end of its sentence, and then the whole sentence.
    words: str = ""
    sentence: str = ""
    # The rest of the paragraph, as far as it is near. What follows usually describes the work.
    before: str = ""
    after: str = ""

    def keywords(self) -> list[str]:
        """The most telling first."""
        return vocabulary.keywords(f"{self.words} {self.sentence} {self.after} {self.before}")

    def quotations(self) -> list[str]:
        """Short phrases in quotation marks, which are likely to be the work's own words."""
        quoted = _QUOTED.findall(self.sentence)
        return [" ".join(words) for q in quoted if 1 < len(words := normalize.words(q)) <= 8][:3]

    def weights(self) -> dict[str, float]:
        parts = [(self.before, 0.4), (self.after, 0.5), (self.sentence, 0.8), (self.words, 1.3)]
        return {stem: weight for text, weight in parts for stem in vocabulary.stems(text)}


def rank(
    written: Written, context: Context, found: Iterable[Candidate], listed: Container[str] = ()
) -> list[Candidate]:
    """The best few. `listed` holds the citekeys in the same text's list of references."""
    pool = [c for c in distinct(found) if _is_possible(written, c)]
    texts = [(vocabulary.stems(_heading(c)), vocabulary.stems(c.abstract)) for c in pool]
    frequency = Counter(stem for heading, abstract in texts for stem in heading | abstract)
    weights, quotations, scores = context.weights(), context.quotations(), []
    for candidate, (heading, abstract) in zip(pool, texts, strict=True):
        shared = sum(
            weights[stem]
            * math.log(1 + len(pool) / frequency[stem])
            * (_TITLE_WEIGHT if stem in heading else 1)
            for stem in weights.keys() & (heading | abstract)
        )
        # A long abstract shares more words by chance, but having none is no merit.
        score = shared / math.sqrt(max(len(heading | abstract), _USUAL_LENGTH))
        said = " ".join(normalize.words(f"{candidate.title} {candidate.abstract}"))
        score *= 1 + 0.5 * sum(quotation in said for quotation in quotations)
        scores.append(_with_credit(score, written, candidate) * _familiarity(candidate, listed))
    order = sorted(range(len(pool)), key=lambda i: -scores[i])
    return [pool[i] for i in order[:_MOST] if scores[i] > 0]


def by_query(query: str, context: Context, found: Iterable[Candidate]) -> list[Candidate]:
    """For a person's own search: those that hold the most of their words, then by the context."""
    wanted, pool = vocabulary.stems(query), distinct(found)
    suited = rank(Written(), context, pool)

    def merit(candidate: Candidate) -> tuple[int, ...]:
        authors = " ".join(map(names.full_name, names.credited(candidate.record.csl)))
        heading = vocabulary.stems(f"{candidate.title} {authors}")
        return (
            agreement.title(query, candidate.title) >= agreement.Likeness.NEAR,
            len(wanted & heading) + len(wanted & (heading | vocabulary.stems(candidate.abstract))),
            -suited.index(candidate) if candidate in suited else -len(pool),
        )

    return sorted((c for c in pool if any(merit(c)[:2])), key=merit, reverse=True)


def describes(written: Written, context: Context, candidate: Candidate) -> bool:
    """Whether the text plainly speaks of this work, leaving aside the title that it gives."""
    about = context.weights().keys() - vocabulary.stems(written.title)
    return len(about & vocabulary.stems(f"{candidate.title} {candidate.abstract}")) >= CONVINCING


def touches(context: Context, candidate: Candidate) -> bool:
    """Whether the text and the work have a subject in common at all."""
    theirs = vocabulary.stems(f"{candidate.title} {candidate.abstract}")
    return len(context.weights().keys() & theirs) >= (3 if candidate.abstract else 2)


def share_of(words: str, candidate: Candidate) -> float:
    """How many of the telling words, from 0 to 1, are in the work's title or abstract."""
    ours = vocabulary.stems(words)
    theirs = vocabulary.stems(f"{candidate.title} {candidate.abstract}")
    return len(ours & theirs) / len(ours) if ours else 1


def stands_out(context: Context, works: list[Candidate]) -> Candidate | None:
    """The work whose title the sentence echoes far more than any other's."""
    said = vocabulary.stems(context.sentence)
    echoes = sorted((len(said & vocabulary.stems(c.title)), i) for i, c in enumerate(works))
    (next_best, _), (best, index) = [(0, 0), (0, 0), *echoes][-2:]
    return works[index] if best >= max(3, next_best + 2) else None


def names_a_team(written: Written) -> bool:
    """Whether several authors are given, and all of them. Few works share such a list."""
    return len(written.authors) > 1 and not written.more_authors


def distinct(found: Iterable[Candidate]) -> list[Candidate]:
    """The first of each work, taking a preprint and an article of one title for one."""
    seen: set[object] = set()
    kept = []
    for candidate in found:
        first = [names.family_name(name) for name in names.credited(candidate.record.csl)[:1]]
        edition = candidate.record.csl.get("edition", "")
        marks = {
            *candidate.record.identifiers,
            normalize.letters(f"{candidate.title}{first}{edition}"),
        }
        if not marks & seen:
            kept.append(candidate)
        seen |= marks
    return kept


def _heading(candidate: Candidate) -> str:
    """With the first author and the venue, as a description often names a lab or a magazine."""
    return f"{candidate.title} {candidate.byline} {candidate.record.csl.get('container-title', '')}"


def _is_possible(written: Written, candidate: Candidate) -> bool:
    if written.title:
        return agreement.title(written.title, candidate.title) > agreement.Likeness.OTHER
    if names_a_team(written) and agreement.all_authors(written, candidate.record):
        return True
    people = any("family" in name for name in written.authors)
    # A formal citation may give the year of the venue, long after the preprint's.
    latest = 2 if people else 1
    if written.year and candidate.year and not -1 <= written.year - candidate.year <= latest:
        return False
    return not people or agreement.any_author(written, candidate.record)


def _with_credit(score: float, written: Written, candidate: Candidate) -> float:
    score += agreement.title(written.title, candidate.title)
    if agreement.first_author(written, candidate.record):
        score = (score + 0.5) * (1.5 if agreement.all_authors(written, candidate.record) else 1.2)
    return score * (1.3 if written.year and written.year == candidate.year else 1)


def _familiarity(candidate: Candidate, listed: Container[str]) -> float:
    if not candidate.citekey:
        return 1
    return 1.6 if candidate.citekey in listed else 1.15
