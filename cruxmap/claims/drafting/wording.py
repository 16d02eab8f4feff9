"""Making a sentence stand alone as a claim.

Only listed lead-ins are dropped, and none of them holds a negation or a hedge, so "I doubt that"
and "They did not show that" stay. When in doubt the words are kept: a reviewer can cut them.
"""

import re

from cruxmap import folding
from cruxmap.claims.drafting.statements import Statement

_CONNECTIVE = (
    r"(?:but|and yet|and|yet(?! another)|therefore|thus(?! far)|hence"
    r"|so(?! (?:far|long|much|many|few|little|that|too|is|are|does|do)\b))(?: ?,)? "
    r"|(?:however|still|instead|moreover|furthermore|also|indeed|in fact|for example|for instance"
    r"|in other words|in short|in sum|in conclusion|overall|as a result|consequently|of course"
    r"|admittedly|granted|to be sure|yes|sure|first|second|third|finally|specifically|crucially"
    r"|importantly|interestingly|nevertheless|nonetheless|meanwhile|in addition|that said|now"
    r"|(?:by|in) contrast|on the other hand|after all|similarly|likewise|in particular) ?[,:] "
)
_OPINION = (
    r"(?:I|we) (?:also )?(?:think|believe|argue|claim|contend|agree|concede|admit|grant|accept)"
    r"(?: that (?!is\b|was\b)| (?=(?:the|this|we|it|there|they|his|her|their|most)\b))"
    r"|in my (?:view|opinion), |it (?:is true|follows|turns out) that "
    r"|(?:this|that) (?:means|shows) that "
    r"|(?:the|my|our|their|his|her) (?:\w+ )?(?:point|claim|finding|result|conclusion|answer"
    r"|thesis|upshot|implication|insight|headline|takeaway)s?(?: is that |: )"
    r"|why (?:this|it)[\w ]{0,20} matters[\w ]{0,20}: "
)
_LEAD_IN = re.compile(f"{_CONNECTIVE}|{_OPINION}", re.IGNORECASE)
_NAME = r"[A-ZÀ-Þ][\w'’-]+"
_REPORT = re.compile(
    r"(?:(?i:in this (?:paper|work|study|article) ?,? |here,? )?"
    r"(?i:they|he|she|we|critics|s[ck]eptics|opponents|some(?: people)?"
    r"|(?:the|our|these|their) (?:authors?|paper|study|team|researchers|results|experiments))"
    rf"|(?!No|Neither|Few|If|Little|Never|Hardly|Perhaps|Maybe)"
    rf"{_NAME}(?:(?:,| and|, and| &) {_NAME}){{0,4}}"
    r"(?: et al\.?| and colleagues)?)"
    r"(?: also| then| further)? (?:show(?:s|ed)?|finds?|found|argue[sd]?|prove[sd]?|says?"
    r"|demonstrate[sd]?|conclude[sd]?|report(?:s|ed)?|claim(?:s|ed)?|observe[sd]?) that,? "
)
_BRACKETS = re.compile(r"\s?(?:\[\^[^\]]+\]|\([^()]*\)|\[[^\[\]]*\])")
_SOURCE_ONLY = re.compile(
    r"(?:https?://[^\s)\]]+|[A-ZÀ-Þ][\w'’.-]*|\d[\w./-]*|arXiv|doi|et|al|and|see|also|cf|pp?|van|de|von"
    r"|\^[\w-]+|@[\w:-]+|[\W_])*+"
)
_DENIAL = re.compile(r"\b(?:not?|never|none|maybe|perhaps|probably)\b", re.IGNORECASE)
_ASIDE = re.compile(r", (?:however|therefore|for example|for instance|in other words|I think),")
_SHORTEST = 3


def of(statement: Statement, text: str) -> str:
    """The statement's wording, given the text that its offsets count in."""

    def unless_citation(bracket: re.Match[str]) -> str:
        start, end = statement.start + bracket.start(), statement.start + bracket.end()
        cites = any(c.start < end and start < c.end for c in statement.citations)
        only = _SOURCE_ONLY.fullmatch(bracket[0]) and not _DENIAL.search(bracket[0])
        return "" if cites and only else bracket[0]

    return alone(_BRACKETS.sub(unless_citation, text[statement.start : statement.end]))


def drops_a_speaker(sentence: str) -> bool:
    """Whether the wording loses "Roy found that", so that the claim must not pass as our own."""
    while lead := _LEAD_IN.match(sentence):
        sentence = sentence[lead.end() :]
    report = _REPORT.match(sentence)
    return bool(report and not re.search(r"\b(?:we|our|it|these)\b", report[0], re.IGNORECASE))


def alone(sentence: str) -> str:
    words = whole = _ASIDE.sub("", folding.one_line(sentence).lstrip("•* "))
    while lead := _LEAD_IN.match(words) or _REPORT.match(words):
        if len(words[lead.end() :].split()) < _SHORTEST:
            break
        words = words[lead.end() :]
    # "arXiv" and "phi-1" keep their own spelling.
    if words != whole and re.match(r"[a-z'’-]+[ ,]", words):
        words = words[0].upper() + words[1:]
    return words
