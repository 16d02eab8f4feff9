"""How likely a sentence is to be one of an essay's reasons, by its place and its wording."""

import re

from claims.drafting.rules import faults, polarity
from claims.drafting.rules.speakers import CONTRAST
from claims.drafting.rules.statements import Statement

FINDS = re.compile(
    r"\b(?:show(?:s|ed|n|ing)?|f(?:inds?|ound|indings?)|demonstrat\w+|prov(?:e[sd]?|ing)"
    r"|argu(?:e[sd]?|ing)|report(?:s|ed)|conclu(?:de[sd]|sion)|observed|discovered|according to"
    r"|confirm(?:s|ed)|reveal(?:s|ed)|turn(?:s|ed) out|identified|established|points out)\b",
    re.IGNORECASE,
)
LISTS_A_POINT = re.compile(
    r"(?:and |but )?(?:(?:first|second|third|fourth|fifth)(?:ly)?,|finally,|lastly,|for one,"
    r"|\(?\d{1,2}[.)] |(?:here \w+ )?(?:the |one |a )?(?:first|second|third|next|last|final|another"
    r"|other|main|major|biggest|deeper|further)(?: \w+)? (?:problem|issue|reason|point|flaw"
    r"|objection"
    r"|argument|advantage|concern|piece)\b)",
    re.IGNORECASE,
)
SUMS_UP = re.compile(
    r"(?:so|thus|therefore|hence|overall|ultimately|in (?:sum|short|summary|conclusion|other words"
    r"|the end)|taken together|the (?:point|upshot|bottom line|lesson|result|problem|trouble) is)\b"
    r"|[^:]{0,30}\b(?:finding|conclusion|takeaway|answer|matters|headline)[^:]{0,30}: ",
    re.IGNORECASE,
)
_THE_FINDING = re.compile(
    r"(?:the|their|what) [\w ]{0,20}(?:finding|found|result|answer|claim|hypothesis)[\w ]{0,20}: "
    r"|.{0,60}\b(?:show(?:s|ed)?|found|finds?|proved|argues?) that\b",
    re.IGNORECASE,
)
# Each cue's weight, and what a reviewer is told of it. They are sought in the worded claim, in
# lower case, which is much faster than ignoring case.
_CUES = [
    (weight, reason, re.compile(pattern))
    for weight, reason, pattern in (
        (0.9, "passes a judgement", f"{polarity.FAULT.pattern}|{polarity.DOUBT.pattern}"),
        (0.3, "passes a judgement", f"{polarity.PRAISE.pattern}|{polarity.HARM.pattern}"),
        (0.4, "denies something", polarity.NEGATION.pattern),
        (0.4, "weighs evidence", r"\b(?:evidence|studies|research|researchers|data|experiments)\b"),
        (
            0.4,
            "states a cause or an effect",
            r"\b(?:because|caus\w+|leads? to|effects?|increas\w+|reduc\w+|declin\w+|decreas\w+"
            r"|requires?|depends?|correlat\w+|designed to|makes?|allows?)\b",
        ),
        (0.3, "generalises", r"\b(?:most|many|much of|often|always|usually|rarely|tends?|any)\b"),
        (
            0.6,
            "gives a result",
            r"\b(?:outperform\w*|(?:better|worse|higher|lower|faster|slower) (?:\w+ )?than"
            r"|significantly (?:more|less|fewer))\b",
        ),
        (-0.5, "", r"\byou(?:r|rself)?\b"),
        (-0.5, "", r"\b(?:i|my)\b|^we\b|\bour (?:model|data|results|analysis)\b"),
        # How something was done, rather than what came of it.
        (
            -0.9,
            "",
            r"\bwe (?:\w+ ){0,4}(?:use|define|calculate|compute|fit|plot|estimate|assume"
            r"|consider)\b"
            r"|\b(?:conduct(?:s|ed)?|performed|studied|examined|introduced|gave|asked|recruited"
            r"|attempt\w*|attracted|was done|sets? out|goes further)\b",
        ),
        (-0.6, "", r"\b(?:article|headline|debate|discussions?|question|challenges|reply)\b"),
        (-0.5, "", r"^(?:if|when|had|suppose)\b|\b(?:would|could|will)\b"),
        (-0.8, "", r"\b(?:analog\w+|imagine|metaphor|(?:is|['’]s|more) like)\b"),
        (
            -0.6,
            "",
            r"\b(?:published|titled|wrote|writes|written|released|outlined|interesting\w*)\b",
        ),
        (-0.6, "", r"\b(?:is|are) (?:called|known as|defined as|referred to)\b|\brefers to\b"),
        (-0.6, "", r"^(?:in|by|on|since|over) (?:\w+ )?(?:\d{4}|months|years)\b|!|…|\.\.\."),
        (-0.8, "", r"\bwe (?:all|still|can (?:help|begin)|(?:\w+ )?need|hope)\b|^by \w+ing\b"),
        (-0.8, "", r"\b(?:implications?|stakes|worth \w+ing|important to|crucial to|need to)\b"),
        (-0.5, "", r"\bthe (?:same|other|first|second|question|authors?|paper|study|team)\b"),
        (-0.4, "", r"^(?:\S+ ){1,6}(?:it|they|them|their|also|too|instead|then|further)\b"),
    )
]


def weigh(statement: Statement, claim: str, *, cited: bool, first: bool) -> tuple[float, list[str]]:
    """A weight around 0 to 3, and the cues behind it, strongest first.

    `cited` says that a work is given for it, and `first` that it stands in a section's opening.
    """
    lower = claim.lower()
    cues = [(weight, reason) for weight, reason, cue in _CUES if reason and cue.search(lower)]
    if LISTS_A_POINT.match(statement.text):
        cues.append((1.0, "is one of the essay's listed points"))
    elif SUMS_UP.match(statement.text):
        cues.append((0.6, "draws a conclusion"))
    elif CONTRAST.match(statement.text):
        cues.append((0.3, "marks a turn"))
    if FINDS.search(statement.text):
        cues.append((0.8, "reports a cited finding") if cited else (0.3, "reports a finding"))
    elif any(not c.doubtful for c in statement.citations):
        cues.append((0.3, "cites a work"))
    if cited and _THE_FINDING.match(statement.text):
        cues.append((0.8, "reports a cited finding"))
    # What is left of a bold lead-in, once the type is gone.
    if not statement.place and not statement.closes and len(claim.split()) < 13:
        cues.append((0.7, "leads its paragraph"))
    elif not statement.place:
        cues.append((0.6, "opens its section") if first else (0.4, "opens its paragraph"))
    elif statement.closes:
        cues.append((0.2, "closes its paragraph"))
    total = sum(weight for weight, _ in cues) + drawbacks(claim)
    return total, list(dict.fromkeys(reason for _, reason in sorted(cues, reverse=True)))


def drawbacks(claim: str) -> float:
    """0, or less for each sign that the words describe, illustrate or run on, rather than claim."""
    length, lower = len(claim.split()), claim.lower()
    total = sum(weight for weight, reason, cue in _CUES if not reason and cue.search(lower))
    total -= max(9 - length, 0) / 7 + max(length - 35, 0) / 15
    return total if faults.has_verb(claim) else total - 0.6
