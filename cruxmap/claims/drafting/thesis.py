"""The three likeliest statements of an essay's answer: its title, and what it says in its own voice
near its start or its end."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cruxmap.claims.drafting import headings, polarity, salience, terms
from cruxmap.claims.drafting.candidates import Candidate, Essay
from cruxmap.claims.drafting.layout import Role
from cruxmap.claims.drafting.proposals import Offer

_DECLARES = re.compile(
    r"\b(?:I|we) (?:will |shall |want to |would |am )?(?:argu|contend|claim|conclud|maintain)(?:e|ing)?\b"
    r"|\b(?:my|our) (?:\w+ )?(?:claim|thesis|argument|point|view|position|conclusion|answer)\b"
    r"|\b(?:my|the) (?:goal|aim|purpose)\b.{0,30} to (?:argue|show)\b|^in conclusion\b|^tl;dr"
    r"|\bthe (?:\w+ )?(?:answer|explanation|conclusion|bottom line|upshot) is\b|\bhere argues\b",
    re.IGNORECASE,
)
_OPINES = re.compile(
    r"\bI(?: \w+ly| do| don['’]t| do not| have come to)? (?:think|believe|doubt|find|feel|suspect)\b"
    r"|\bI(?:['’]m| am) (?:not |un)?(?:s[ck]eptical|convinced)|\bin my (?:view|opinion)\b",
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
_ANSWER = re.compile(r"\b(?:the answer|my answer)\b", re.IGNORECASE)
# The share of an essay's sentences that count as its start, and as its end.
_EDGE = 0.12


def choose(essay: Essay, candidates: Sequence[Candidate]) -> tuple[list[Candidate], Offer | None]:
    """Up to three sentences, best first, and the title if it takes a side."""
    sentences = [c for c in candidates if not c.is_heading]
    usable = [i for i, c in enumerate(sentences) if not c.fault and not c.stance.opposed]
    # Something to correct is better than no position.
    usable = usable or [
        i for i, c in enumerate(sentences) if c.fault in ("dangling word", "narration")
    ]
    rated = sorted((_rated(essay, sentences, i) for i in usable), key=lambda c: -c.weight)
    best: list[Candidate] = []
    for candidate in rated:
        if len(best) < 3 and all(terms.overlap(candidate.terms, c.terms) < 0.8 for c in best):
            best.append(candidate)
    return best, _title(essay)


def _rated(essay: Essay, sentences: Sequence[Candidate], index: int) -> Candidate:
    candidate = sentences[index]
    statement, role = candidate.statement, essay.layout.sections[candidate.statement.section].role
    edge = max(_EDGE * len(sentences), 3)
    cues = [(0.0, "is close to the question")]
    if _DECLARES.search(statement.text):
        cues.append((2.0, "declares the author's view"))
    elif _OPINES.search(statement.text):
        cues.append((1.2, "gives the author's opinion"))
    elif index and _ANSWER.search(sentences[index - 1].statement.text):
        cues.append((1.5, "gives the answer"))
    elif salience.SUMS_UP.match(statement.text):
        cues.append((0.4, "draws a conclusion"))
    if role is Role.CLOSING:
        cues.append((1.3, "stands in the conclusion"))
    elif index < edge:
        cues.append((1.3 if role is Role.OPENING else 0.9, "stands in the opening"))
    elif index >= len(sentences) - edge and role is not Role.ASIDE:
        cues.append((1.0, "stands near the end"))
    weight = sum(weight for weight, _ in cues)
    weight += 1.6 * essay.subject.relevance(candidate.terms)
    weight += 1.2 * essay.subject.centrality(candidate.terms)
    weight += 0.8 * terms.overlap(candidate.terms, terms.of(essay.reading.title or ""))
    weight += 0.6 * bool(_JUDGES.search(candidate.text) or _RECOMMENDS.search(candidate.text))
    weight += 0.3 * bool(polarity.NEGATION.search(candidate.text))
    # A standfirst, the one-sentence paragraph under a title, sums the essay up.
    weight += 0.8 * (not index and statement.closes)
    weight -= 1.5 * (candidate.speaker != "author") + 1.5 * candidate.stance.against
    weight -= 0.6 * bool(re.search(r"^(?:If|When|Had)\b|\b[Yy]our?\b", candidate.text))
    weight -= 0.8 * bool(salience.LISTS_A_POINT.match(statement.text))
    weight -= max(8 - len(candidate.text.split()), 0) / 4
    told = " and ".join(reason for _, reason in sorted(cues, reverse=True)[: max(len(cues) - 1, 1)])
    return replace(candidate, weight=weight, reason=f"The sentence {told}.")


def _title(essay: Essay) -> Offer | None:
    title = essay.reading.title or ""
    text = headings.claim(title, essay.spelling)
    if not text and "?" not in title and _JUDGES.search(title):
        text = title
    if not text:
        return None
    start = essay.reading.text.find(title, 0, len(title) + 500)
    return Offer(text, title, start if start >= 0 else None)
