"""Comparing claims across texts, by the terms that they share and whether they deny."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Literal

from claims.drafting.rules import polarity, terms
from claims.drafting.rules.proposals import Kind
from corpus.readers.reading import Reading
from cruxcore.text import normalize, sentences

Answer = Literal["yes", "no", ""]

_SAME = 0.75
# The share of the shorter claim's terms that two reports of one paper must have in common.
_PARAPHRASE = 0.6
# A term is rare if no more claims than this have it, in a debate large enough to tell.
_RARE, _LARGE_DEBATE = 4, 20
_WEAKENS = re.compile(
    r"\b(?:some|sometimes|few|rarely|seldom|may|might|should|if|unless)\b|\bonly (?:in|for|when"
    r"|among|at)\b",
    re.IGNORECASE,
)
_ACTS_ON = re.compile(
    r"\b(?:caus(?:e[sd]?|ing)|leads? to|led to|predict(?:s|ed)?|drives?|(?:increas|reduc|rais"
    r"|improv)e[sd]?|lowers|outperform(?:s|ed)?|beats?|than)\b"
)
# "A source of mistakes" names a thing, and passes no verdict on the claim.
_NAMED_FAULT = re.compile(rf"\bof {polarity.FAULT.pattern}")
_OPPOSITES = [
    (terms.of(one), terms.of(other))
    for one, other in (
        ("boy man men male", "girl woman women female"),
        ("young younger child children teen", "old older adult elderly"),
        ("short brief", "long"),
        ("small smaller tiny weak", "large larger big strong"),
        ("low", "high"),
        ("early", "late"),
        ("rich", "poor"),
        ("urban", "rural"),
        ("summer day", "winter night"),
        ("positive", "negative"),
    )
]
_HEDGES = re.compile(
    r"\b(?:all|always|every|some|sometimes|few|rarely|seldom|only|may|might|could|should|must|if"
    r"|unless|without|before|after)\b",
    re.IGNORECASE,
)


def nearest(text: str, candidates: Sequence[str]) -> tuple[int, Kind] | None:
    """Which candidate a finding bears on, and a guess at how. None if none shares its subject."""
    own = terms.with_initials(text)
    theirs = [terms.with_initials(candidate) for candidate in candidates]
    plain = terms.of(text)
    counts = Counter(term for candidate in theirs for term in candidate)
    best, highest = None, 0.0
    for index, candidate in enumerate(candidates):
        written = terms.of(candidate)
        shared = (plain & theirs[index]) | (own & written)
        if len(shared) < (1 if min(len(plain), len(written)) < 4 else 2):
            continue
        # A term that every candidate has says little about which one is meant.
        weight = sum(math.log(1 + len(candidates) / counts[term]) for term in sorted(shared))
        if (score := weight / math.sqrt(len(written) + 2)) > highest:
            best, highest = index, score
    if best is None:
        return None
    return best, "rebuts" if _disagree(text, candidates[best]) else "supports"


def _disagree(one: str, other: str) -> bool:
    if polarity.denies(one) != polarity.denies(other):
        return True
    return not polarity.denies(one) and polarity.direction(one) * polarity.direction(other) < 0


def same(
    new: Sequence[str],
    others: Sequence[str],
    same_source: Collection[tuple[int, int]] = (),
    rare: Collection[str] = (),
) -> list[tuple[int, int, float]]:
    """Pairs that say the same, each claim in one at most, with a score up to 1.

    They may be joined unread, so a paraphrase in other words is missed rather than risked. The
    exceptions are a pair in `same_source`, for which both essays seem to cite one work, and a pair
    that shares several `rare` terms.
    """
    theirs = [terms.in_order(other) for other in others]
    holders = defaultdict(list)
    for index, words in enumerate(theirs):
        for term in set(words):
            holders[term].append(index)
    pairs = []
    for left, claim in enumerate(new):
        own = terms.in_order(claim)
        for right, shared in Counter(i for term in set(own) for i in holders[term]).items():
            sizes, other = (len(set(own)), len(set(theirs[right]))), others[right]
            score = shared / math.sqrt(math.prod(sizes))
            telling = sum(term in rare for term in set(own) & set(theirs[right]))
            if (left, right) in same_source:
                is_close = shared >= max(3, _PARAPHRASE * min(sizes)) or (
                    shared > 3 and telling > 1
                )
            else:
                is_close = shared >= max(4, _PARAPHRASE * min(sizes)) and telling > 2
            if (is_close and not _differ(claim, other)) or (
                score >= _SAME and _agree(claim, other, own, theirs[right])
            ):
                pairs.append((left, right, round(score, 3)))
    chosen: list[tuple[int, int, float]] = []
    for pair in sorted(pairs, key=lambda pair: (-pair[2], pair)):
        if all(pair[0] != left and pair[1] != right for left, right, _ in chosen):
            chosen.append(pair)
    return sorted(chosen)


def rare_terms(claims: Collection[str]) -> frozenset[str]:
    """The terms that few of a debate's claims have."""
    counts = Counter(term for claim in claims for term in terms.of(claim))
    is_large = len(claims) >= _LARGE_DEBATE
    return frozenset(term for term, count in counts.items() if is_large and count <= _RARE)


def _differ(one: str, other: str) -> bool:
    """Whether two claims on one subject show a sign of saying different things about it."""
    own, theirs = terms.of(one) - terms.of(other), terms.of(other) - terms.of(one)
    # One word put for another in the same sentence is a contrast more often than a paraphrase.
    if len(own) == len(theirs) == 1:
        return True
    if any((own & a and theirs & b) or (own & b and theirs & a) for a, b in _OPPOSITES):
        return True
    figures = [set(re.findall(r"(?<![\w-])\d+(?:\.\d+)?", claim)) for claim in (one, other)]
    if all(figures) and not (figures[0] <= figures[1] or figures[1] <= figures[0]):
        return True
    hedged = [bool(_WEAKENS.search(polarity.main_clause(claim))) for claim in (one, other)]
    if hedged[0] != hedged[1] or _is_reversed(one, other):
        return True
    return _disagree(_NAMED_FAULT.sub("", one), _NAMED_FAULT.sub("", other))


def _is_reversed(one: str, other: str) -> bool:
    """Whether what acts in one claim is acted on in the other."""
    sides = [[terms.of(side) for side in _ACTS_ON.split(claim, 1)] for claim in (one, other)]
    if min(map(len, sides)) < 2:
        return False
    (cause, effect), (other_cause, other_effect) = sides
    return bool((cause - effect) & other_effect and (effect - cause) & other_cause)


def _agree(one: str, other: str, own: list[str], theirs: list[str]) -> bool:
    shared = set(own) & set(theirs)
    if normalize.letters(one) == normalize.letters(other):
        return True
    # With a term of its own each, they may differ in just what matters: "boys" and "girls".
    if len(shared) < 3 or (shared < set(own) and shared < set(theirs)):
        return False
    # "Stress causes insomnia" is not "Insomnia causes stress".
    orders = [[term for term in dict.fromkeys(words) if term in shared] for words in (own, theirs)]
    return orders[0] == orders[1] and _qualifiers(one) == _qualifiers(other)


def _qualifiers(claim: str) -> tuple[object, ...]:
    return (
        len(polarity.NEGATION.findall(claim)),
        polarity.denies(claim),
        polarity.direction(claim),
        {word.lower() for word in _HEDGES.findall(claim)},
        re.findall(r"\d+|\b[A-Z]\b(?<!^A)", claim),
    )


def answer(question: str, thesis: str, reading: Reading | None) -> Answer:
    """A guess at which way an essay answers.

    If the question is not one of yes or no, "yes" approves of its subject and "no" doubts it.
    """
    if not normalize.letters(thesis):
        return ""
    lean = 2.0 * _lean(question, thesis)
    if reading:
        # In "X, but Y" a title stands behind Y.
        title = (reading.title or "").rpartition(" but ")[2]
        lean += 0 if "?" in title else _lean(question, title, plain=0)
        lean += _lean_of_text(question, reading.text)
    return "yes" if lean > 0 else "no" if lean < 0 else ""


def _lean(question: str, sentence: str, plain: float = 0.5) -> float:
    """1 for yes and -1 for no. `plain` is for a sentence on the subject that denies nothing."""
    clause = polarity.main_clause(sentence)
    negated = bool(polarity.NEGATION.search(clause))
    denies = polarity.denies(sentence)
    if polarity.REJECTION.search(question):
        # To "Should we ban it?", finding fault with it says yes.
        if polarity.REJECTION.search(clause):
            return -1 if negated or polarity.denies(sentence) else 1
        if denies or polarity.HARM.search(clause):
            return 1
        return -1 if polarity.PRAISE.search(clause) else 0
    if polarity.HARM.search(question) and not polarity.DOUBT.search(clause):
        if polarity.HARM.search(clause):
            return -1 if negated else 1
        if polarity.PRAISE.search(clause) and not negated:
            return -1
    if denies or polarity.direction(question) * polarity.direction(clause) < 0:
        return -1
    on_subject = terms.with_initials(question) & terms.of(sentence)
    return plain if on_subject or polarity.PRAISE.search(clause) else 0


def _lean_of_text(question: str, text: str) -> float:
    """From -1 to 1, by the sentences that take up the question's words."""
    asked = terms.with_initials(question)
    leans = [
        _lean(question, sentence)
        for start, end in sentences.spans(text)
        if end - start < 600
        and not (sentence := text[start:end]).endswith("?")
        and len(asked & terms.of(sentence)) > 1
    ]
    return sum(leans) / (len(leans) + 2)
