"""The three likeliest statements of an essay's answer: its title, and what it says in its own voice
near its start or its end."""

import re
from collections.abc import Sequence
from dataclasses import replace

from claims.drafting.rules import headings, polarity, salience, speakers, terms
from claims.drafting.rules.candidates import Candidate, Essay
from claims.drafting.rules.layout import Role
from claims.drafting.rules.proposals import Offer

_DECLARES = re.compile(
    r"\b(?:I|we) (?:will |shall |want to |would |am )?(?:argu|contend|claim|conclud|maintain)(?:e"
    r"|ing)?\b"
    r"|\b(?:my|our) (?:\w+ )?(?:claim|thesis|argument|point|view|position|conclusion|answer)\b"
    r"|\b(?:my|the) (?:goal|aim|purpose)\b.{0,30} to (?:argue|show)\b|^in conclusion\b|^tl;dr"
    r"|\bthe (?:\w+ )?(?:answer|explanation|conclusion|bottom line|upshot) is\b|\bhere argues\b",
    re.IGNORECASE,
)
_OPINES = re.compile(
    r"\bI(?: \w+ly| do| don['’]t| do not| have come to)? (?:think|believe|doubt|find|feel"
    r"|suspect)\b"
    r"|\bI(?:['’]m| am) (?:not |un)?(?:s[ck]eptical|convinced)|\bin (?:my|our) (?:view|opinion)\b"
    r"|\bwe (?:believe|think|find)\b",
    re.IGNORECASE,
)
_RECOMMENDS = re.compile(r"\b(?:should|must|ought|time (?:to|for))\b", re.IGNORECASE)
_JUDGES = re.compile(
    "|".join(
        cue.pattern
        for cue in (
            polarity.DOUBT,
            polarity.FAULT,
            polarity.HARM,
            polarity.PRAISE,
            polarity.REJECTION,
        )
    )
    + r"|\b(?:case (?:for|against)|against)\b",
    re.IGNORECASE,
)
_SUPPOSES = re.compile(r"^(?:If|When|Had|Whether|By \w+ing)\b|\b(?:[Yy]our?|could)\b")
_TWO_SIDED = re.compile(r", but I\b")
_HOPELESS = ("question", "length", "code or mathematics")
_ANSWER = re.compile(r"\b(?:the|my) (?:short )?answer (?:has|is)\b", re.IGNORECASE)
# The share of an essay's sentences that count as its start, and as its end.
_EDGE = 0.12


def choose(essay: Essay, candidates: Sequence[Candidate]) -> tuple[list[Candidate], Offer | None]:
    """Up to three sentences, best first, and the title if it takes a side."""
    sentences = [c for c in candidates if not c.is_heading]
    usable = [i for i, c in enumerate(sentences) if not c.fault and not c.stance.opposed]
    # Something to correct is better than no position.
    usable = usable or [i for i, c in enumerate(sentences) if c.fault not in _HOPELESS]
    usable = [
        i for i in usable if _voice(sentences, i)[0] > 1 or _place(essay, sentences, i)[0]
    ] or usable
    title = terms.of(essay.reading.title or "")
    rated = [_rated(essay, sentences, index, title) for index in usable]
    best: list[Candidate] = []
    while rated and len(best) < 3:
        # Offers from different places are likelier to include the right one.
        taken = [c.statement.section for c in best]
        best.append(max(rated, key=lambda c: c.weight - 0.3 * taken.count(c.statement.section)))
        rated = [
            c for c in rated if c is not best[-1] and terms.overlap(c.terms, best[-1].terms) < 0.8
        ]
    return best, _title(essay)


def _rated(
    essay: Essay, sentences: Sequence[Candidate], index: int, title: frozenset[str]
) -> Candidate:
    candidate = sentences[index]
    statement, text = candidate.statement, candidate.text
    cues = [cue for cue in (_voice(sentences, index), _place(essay, sentences, index)) if cue[0]]
    judges = bool(_JUDGES.search(text) or _RECOMMENDS.search(text))
    weight = sum(weight for weight, _ in cues)
    weight += 1.0 * essay.subject.relevance(candidate.terms)
    weight += 1.2 * essay.subject.centrality(candidate.terms)
    weight += 1.2 * terms.overlap(candidate.terms, title)
    # A verdict in the first person is the surest sign after a declared thesis.
    weight += 0.7 * (judges and bool(_OPINES.search(statement.text)))
    weight += 0.8 * judges + 0.4 * bool(polarity.NEGATION.search(text))
    weight -= 1.5 * (candidate.speaker != "author") + 1.5 * candidate.stance.against
    weight -= 0.8 * bool(_SUPPOSES.search(text)) + 0.6 * bool(_TWO_SIDED.search(text))
    weight -= 0.8 * bool(salience.LISTS_A_POINT.match(statement.text))
    weight += 0.7 * salience.drawbacks(text) - 0.6 * bool(re.search(r"\b\d{4}\b", text))
    told = " and ".join(reason for _, reason in cues) or "is the closest to the question"
    return replace(candidate, weight=weight, reason=f"The sentence {told}.")


def _voice(sentences: Sequence[Candidate], index: int) -> tuple[float, str]:
    text = sentences[index].statement.text
    if _DECLARES.search(text):
        return 2.0, "declares the author's view"
    if index and _ANSWER.search(sentences[index - 1].statement.text):
        return 1.5, "gives the answer"
    if _OPINES.search(text):
        return 1.1, "gives the author's opinion"
    if salience.SUMS_UP.match(text):
        return 0.4, "draws a conclusion"
    return (0.5, "marks a turn") if speakers.CONTRAST.match(text) else (0, "")


def _place(essay: Essay, sentences: Sequence[Candidate], index: int) -> tuple[float, str]:
    statement = sentences[index].statement
    role = essay.layout.sections[statement.section].role
    edge = max(_EDGE * len(sentences), 3)
    starts_section = not index or sentences[index - 1].statement.section != statement.section
    if role is Role.CLOSING:
        return (1.8, "opens the conclusion") if starts_section else (1.3, "is in the conclusion")
    # A standfirst under the title, or the place where a school essay puts its thesis.
    if statement.paragraph == sentences[0].statement.paragraph:
        return (2.1, "ends the first paragraph") if statement.closes else (1.6, "is in the opening")
    if index < edge:
        return 1.3 if role is Role.OPENING else 0.6, "is in the opening"
    is_last = statement.section == sentences[-1].statement.section > 2
    if index >= len(sentences) - edge * (2.5 if is_last else 1) and role is not Role.ASIDE:
        return 1.0, "is near the end"
    return 0, ""


def _title(essay: Essay) -> Offer | None:
    title = essay.reading.title or ""
    text = headings.claim(title, essay.spelling)
    if not text and "?" not in title and _JUDGES.search(re.sub(r'["“].*["”]', "", title)):
        text = title
    if not text:
        return None
    start = essay.reading.text.find(title, 0, len(title) + 500)
    return Offer(text, title, start if start >= 0 else None)
