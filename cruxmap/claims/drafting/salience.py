"""How likely a sentence is to be one of an essay's claims, and not narration or signposting."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from cruxmap.claims.drafting.statements import Statement, stems

THESIS = re.compile(
    r"\b(?:I (?:will |shall |want to )?(?:argue|contend|claim|conclude|think|believe)"
    r"|my (?:\w+ )?(?:claim|thesis|argument|point|view)|in (?:conclusion|short|sum))\b",
    re.IGNORECASE,
)
# Each cue's weight, and what a reviewer is told of it.
_CUES = [
    (weight, reason, re.compile(pattern, re.IGNORECASE))
    for weight, reason, pattern in (
        (0.8, "states the author's view", THESIS.pattern),
        (
            1.2,
            "reports a finding",
            r"\b(?:show(?:s|ed|n|ing)?|found|find(?:s|ings?)?|demonstrat\w+|prov(?:e[sd]|ing)"
            r"|suggest\w*|argu(?:e[sd]?|ing)|conclu\w+|reveal\w*|confirm\w*|turn(?:s|ed) out)\b",
        ),
        (0.5, "names a claim", r"\b(?:evidence|claim|result|implication|explanation|hypothes.s)\b"),
        (
            0.6,
            "gives or draws on a reason",
            r"\b(?:because|therefore|thus|hence|means|implies|consequently|if)\b|^so\b|, so\b",
        ),
        (0.5, "draws a contrast", r"^(?:but|yet|however)\b|\b(?:rather than|instead of)\b"),
        (0.5, "has a negative word", r"\b(?:not|no|never|cannot|fail\w*|without)\b|n['’]t\b"),
        (0.5, "says what can or must be", r"\b(?:can|cannot|must|should|might|may|requires?)\b"),
        (
            0.5,
            "compares",
            r"\b(?:than|outperform\w*|improv\w+|increas\w+|reduc\w+|declin\w+|caus\w+|even)\b",
        ),
        (0.4, "gives a figure", r"\d ?(?:%|per ?cent|times\b)"),
        (-1.0, "", r"\bI(?!\.| (?:think|argue|believe|agree|claim))\b|\bme\b"),
        (-0.5, "", r"\byour?\b"),
        (-1.0, "", r"\b(?:this|next|previous|last|original) (?:post|essay|article|section)\b"),
        (-1.5, "", r"^(?:(?:and|but|now|so),? )?(?:let|imagine|consider|suppose|think|look)\b"),
        (-1.5, "", r"^(?:see|read|note|notice|remember)\b|\bhere(?:['’]s| is| are)\b"),
        # Fragments, and talk about the literature rather than about its subject.
        (-1.5, "", r"^(?:not|(?:\w+ )?because(?![^,]*,)|which)\b"),
        (-0.8, "", r"\b(?:papers?|parts?|sections?|chapters?) \d|\bthe (?:real )?question\b"),
        (-0.6, "", r"\b(?:published|titled|wrote|writes|article|headline|interesting\w*)\b"),
        (-0.7, "", r"^(?:(?:and|but) )?(?:this|that|it)(?:['’]s| is| was)\b"),
        (-1.0, "", r":$|https?://"),
    )
]
_NO_CLAIM = re.compile(r"""\?["'”’)]*$|[{}]|\|.*\||^\w+ \d+: .*[^.]$""")
_WORDS = range(5, 90)


def scores(statements: Sequence[Statement]) -> list[tuple[float, str]]:
    """For each statement a score from 0 (no claim at all) to 1, and the cues behind it."""
    subjects = [stems(statement.text) for statement in statements]
    counts = Counter(stem for subject in subjects for stem in subject)
    # A sentence that uses the essay's recurring words is nearer to what the essay is about.
    centrality = [
        sum(math.log(counts[stem]) for stem in sorted(subject)) / (len(subject) + 3)
        for subject in subjects
    ]
    highest = max(centrality, default=0) or 1
    return [_score(s, c / highest) for s, c in zip(statements, centrality, strict=True)]


def _score(statement: Statement, centrality: float) -> tuple[float, str]:
    length = len(statement.text.split())
    if length not in _WORDS or _NO_CLAIM.search(statement.text):
        return 0.0, ""
    cues = [(weight, reason) for weight, reason, cue in _CUES if cue.search(statement.text)]
    if statement.citations:
        cues.append((0.6, "cites a work"))
    if statement.closes and not statement.opens:
        cues.append((0.3, "closes its paragraph"))
    total = sum(weight for weight, _ in cues) + 2.5 * centrality + min(length, 32) / 14
    reasons = [reason for _, reason in sorted(cues, reverse=True) if reason][:2]
    told = " and ".join(reasons) or "uses the essay's main terms"
    return 1 / (1 + math.exp((4.3 - total) * 0.8)), f"The sentence {told}."
