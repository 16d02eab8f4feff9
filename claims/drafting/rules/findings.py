"""A research paper's main findings: the sentence that says what it offers, and its results."""

import re
from collections.abc import Sequence
from dataclasses import replace

from claims.drafting.rules import faults, terms, wording
from claims.drafting.rules.proposals import Proposal
from corpus.readers.reading import Reading
from cruxcore.text import sentences

_SELF = re.compile(
    r"\b(?:we|(?:this|the present) (?:paper|work|study|article|review|trial))\b", re.IGNORECASE
)
_OFFER = re.compile(
    r"\b(?:propos|present|introduc|describ|develop|show|demonstrat|argu|report)", re.IGNORECASE
)
_RESULT = re.compile(
    r"\b(?:show(?:s|ed|ing)?|demonstrat\w+|f(?:ind|ound|indings)|reveal\w*|indicat(?:es?|ed)"
    r"|suggests?|conclude|confirm\w*|prove[sd]?|outperform\w*|achiev\w+|yield\w*|obtain\w*"
    r"|improve(?:s|d|ments?)|significant(?:ly)?|results|surpass\w*|better|gains?|competitive"
    r"|(?:was|were) associated|reduced|increased)\b|\d ?%",
    re.IGNORECASE,
)
_NO_FINDING = re.compile(
    r"https?://|\bfuture (?:work|research)|\bwe (?:also )?(?:hope|plan|thank|release)|\?$"
    r"|\b(?:important implications|opens? the door)"
    r"|\b(?:Table|Figure|Fig\.|Section|Appendix) [\dA-Z]",
    re.IGNORECASE,
)
_METHOD = re.compile(
    r"\b(?:we|this (?:paper|work|study|article|review)) (?:\w+ )?(?:propos|present|introduc|describ"
    r"|develop|investigat|stud|examin|explor|evaluat|test|conduct|analy[sz]|discuss|us(?:e|ed)\b"
    r"|train|review|survey|measur|compar|provid)",
    re.IGNORECASE,
)
# A question and any paper may share these, whatever their subjects.
_RESEARCH_TERMS = terms.of("evidence show research study effect cause result find use")
_ABSTRACT = re.compile(r"^\W*abstract\b[\s.:—–-]*", re.IGNORECASE | re.MULTILINE)
_NUMBER = r"^(?:[\dIVX]+\.?\s+)?"
_CONCLUSION = re.compile(
    _NUMBER + r"(?:\w+,? (?:and|&) )?(?:conclusions?|concluding remarks)(?:,? (?:and|&) [\w ]+)?$",
    re.IGNORECASE | re.MULTILINE,
)
_DISCUSSION = re.compile(_NUMBER + r"discussion$", re.IGNORECASE | re.MULTILINE)
_NEXT_PART = re.compile(
    _NUMBER + r"(?:introduction|references|bibliography|acknowledge?ments?|limitations|appendix)$",
    re.IGNORECASE | re.MULTILINE,
)
_LONGEST_PART = 2500
_WORDS = range(5, 90)
_MOST = 4


def main_sentence(abstract: Sequence[str]) -> int:
    """Which sentence says what the paper offers. Background comes before it, detail after."""
    own = [index for index, sentence in enumerate(abstract) if _SELF.search(sentence)]
    offers = [index for index in own[:2] if _OFFER.search(abstract[index])]
    return (offers or own or [0])[0]


def results(abstract: Sequence[str]) -> list[int]:
    """Which sentences give a result or a conclusion."""
    after = range(main_sentence(abstract) + 1, len(abstract))
    return [i for i in after if _RESULT.search(abstract[i]) or i == len(abstract) - 1]


def findings(abstract: str, reading: Reading | None, question: str) -> list[tuple[str, Proposal]]:
    """Each finding with its quote, best first. Offsets count in the text that it came from.

    With a question, only results that read alone and bear on it. Without one, also the sentence
    that says what the paper offers.
    """
    found = _from(abstract, 0, len(abstract), "abstract", 0.7, question)
    if reading and not abstract and (heading := _ABSTRACT.search(reading.text, 0, 5000)):
        found = _from(reading.text, *_part(reading, heading.end()), "abstract", 0.7, question)
    if reading:
        headings = [*_DISCUSSION.finditer(reading.text), *_CONCLUSION.finditer(reading.text)]
        if headings:
            span = _part(reading, headings[-1].end())
            closing = _from(reading.text, *span, "conclusion", 0.5, question)
            said = [terms.of(quote) for quote, _ in found]
            found += [pair for pair in closing if not _repeats(terms.of(pair[0]), said)]
    if not question:
        return found
    context = f"{abstract} {reading.title or ''} {reading.text[:3000]}" if reading else abstract
    return _bearing_on(question, context, found)


def _bearing_on(
    question: str, context: str, found: list[tuple[str, Proposal]]
) -> list[tuple[str, Proposal]]:
    """One shared word is often chance, unless the paper as a whole takes up the question."""
    written = terms.of(question) - _RESEARCH_TERMS
    capitals = terms.of(" ".join(re.findall(r"\b[A-Z]{3,4}s?\b", context)))
    initials = (terms.with_initials(question) - terms.of(question)) & capitals
    on_subject = initials or len(written & terms.of(context)) >= 0.75 * len(written)
    rated = []
    for quote, finding in found:
        shared = len((written | initials) & terms.of(finding.text))
        if shared >= (1 if on_subject else 2):
            score = round(finding.score + 0.07 * min(shared - 1, 2), 2)
            rated.append((quote, replace(finding, score=score)))
    return sorted(rated, key=lambda pair: -pair[1].score)[:_MOST]


def _repeats(subject: frozenset[str], said: list[frozenset[str]]) -> bool:
    return any(len(subject & earlier) * 2 > len(subject) for earlier in said)


def _part(reading: Reading, start: int) -> tuple[int, int]:
    ends = [section.start for section in reading.sections if section.start > start + 100]
    if following := _NEXT_PART.search(reading.text, start):
        ends.append(following.start())
    limit = start + _LONGEST_PART
    whole = [start + end for _, end in sentences.spans(reading.text[start : limit + 1000])]
    return start, min([*ends, max((end for end in whole if end <= limit), default=start)])


def _from(
    text: str, start: int, end: int, part: str, score: float, question: str
) -> list[tuple[str, Proposal]]:
    spans = [(start + a, start + b) for a, b in sentences.spans(text[start:end])]
    spans = [(a, b) for a, b in spans if len(text[a:b].split()) in _WORDS]
    quotes = [text[a:b] for a, b in spans]
    if not quotes:
        return []
    main = main_sentence(quotes)
    picks = [(main, score + 0.1, f"The {part} says here what the paper offers.")]
    if question and not (_RESULT.search(quotes[main]) or " that " in quotes[main]):
        picks = []
    for index in results(quotes):
        if part == "abstract" or _RESULT.search(quotes[index]):
            picks.append((index, score, f"The {part} gives this as a result."))
    known = terms.of(question)
    found = []
    for index, weight, reason in picks:
        claim = wording.alone(wording.without_marks(text, *spans[index]), known).text
        if _NO_FINDING.search(quotes[index]):
            continue
        if not question or not (_METHOD.search(claim) or faults.of(claim)):
            found.append((quotes[index], Proposal(*spans[index], claim, weight, reason)))
    return found if question else found[:_MOST]
