"""Whether a claim that reads alone also gives a reason, and whether it is a point or a detail.

What gives no reason is left out of an outline. It can still be the thesis, or be asked for.
"""

import re

from claims.drafting.rules import faults, terms

METHOD = "method"

_STUDIES = (
    r"(?:conduct(?:s|ed)?|perform(?:s|ed)|ran|stud(?:ied|ies)|examine[sd]|investigate[sd]|recruited"
    r"|analy[sz]e[sd]|surveyed|interviewed|tested|measure[sd]|compared|presented|asked|gave|took"
    r"|watche[sd]|published|released|introduced|attracted|revisited|set out|looked at|propose[sd]"
    r"|describes?|discuss(?:es|ed)|gives|uses|used|provides?)"
)
# Only people and their papers narrate a method: "Trees gave shade" is a result.
_RESEARCHERS = (
    r"(?:\b(?:[Rr]esearchers|authors?|team|colleagues|scientists|[Ww]e|et al\.?|study|paper)"
    r"|(?<=. )[A-Z][a-z]+|^[A-Z]\w*(?:&| and )[A-Z]\w+|^[A-Z]&[A-Z])"
)
_METHOD = re.compile(
    rf"{_RESEARCHERS}(?: (?:at|from|in) [A-Z][\w ]{{2,40}}?)?(?: also| then| have| has)?"
    rf" {_STUDIES}\b"
    r"|^[A-Z][a-z]+(?<!s) (?:conduct(?:s|ed)|studied|examine[sd]|recruited|surveyed|watches"
    r"|published|released|describes|discusses|gives an? \w+ of|took an? .{0,60} and \w+ed)\b"
    r"|\b(?:was|were|been) (?:recruited|asked|assigned|surveyed|interviewed|conducted)\b"
    r"|^[^,]{0,50}\b(?:study|paper|preprint), published\b"
)
_OUTCOME = re.compile(
    r"\b(?:f(?:ound|inds?|inding)|show(?:s|ed|n|ing)?|demonstrat\w+|conclud\w+|argu(?:ing|e[sd])"
    r"|but|however|yet|because|better|worse|more|less|fewer)\b|\b(?:not|never)\b|n['’]t\b"
)
_NO_REASON = [
    (kind, re.compile(pattern))
    for kind, pattern in (
        (
            "exhortation",
            r"^By \w+ing\b.*\bwe (?:can|will|may)\b|^We (?:all|are living|live|hope)\b"
            r"|^(?:We|You) (?:should|must|need to) (?:all|acknowledge|remember|keep|continue|ask)\b"
            r"|\b(?:invites?|urges?|reminds?) us\b|\bstakes\b|\btime will tell\b",
        ),
        (
            "notation",
            r"\b(?:denoted?s?|(?:is|are|be) (?:called|termed|named after|referred to))\b"
            r"|\b(?:can tell|tells) us how\b"
            r"|\bwe (?:can )?(?:construct|define|write|calculate|compute|fit|plot)\b",
        ),
        (
            "history",
            r"\b(?:credited with|was (?:born|founded|invented|coined|identified)|died in)\b"
            r"|\battracted (?:\w+ )?attention\b"
            r"|^In (?:the \w+ of |[A-Z]\w+ )?\d{4}, [A-Z]\w+(?: [A-Z]\w+)? \w+ed\b",
        ),
        (
            "announcement",
            r"\b(?:presents?|poses?|raises?|has|have|are|is) (?:its own |their own |an? |some "
            r"|several |many |other )?(?:(?:set|number|variety|range) of )?(?:challenges|questions"
            r"|problems|issues|implications|limitations)\.$"
            r"|\b(?:related|distinct|other) arguments\b"
            r"|\b(?:article|post|essay|book) (?:makes an? (?:\w+ )?claim|is going to)\b"
            r"|\b(?:that|this|it)(?:['’]s| is) (?:\w+ ){0,2}(?:exciting|terrifying|fascinating"
            r"|amazing|remarkable)\b"
            r"|\bmakes? (?:some|several) (?:\S+ ){0,2}(?:cases|points|arguments)\b(?! that)"
            r"|\bwith (?:an?|one|some) (?:caveat|catch|twist)s?\b",
        ),
        (
            "illustration",
            r"\b(?:answers|says|replies|responds|asks|outputs):|\bthe equivalent of \w+ing\b"
            r"|\bmight have said\b|\b(?:[A-Z][a-z]+) [AB](?:['’]s)?\b.*\b(?:[AB](?:['’]s)? |X|Y\b)"
            r"|\b[Ss]tep (?:one|two|three|four|five|\d)\b",
        ),
    )
]
_FIGURE = re.compile(r"(?<![\w-])\d*\.?\d+(?![\w-])|\bper ?cent")
_PRESENT = re.compile(r"\b(?:is|are|can|cannot|does|do|should|must)(?:n['’]t)?\b")
_PAST = re.compile(
    r"\b(?:was|were|had|did|could|fell|rose|found|won|took|gave|became|turned out)\b"
    r"|^(?:(?!(?:is|are|be|been|has|have|can)\b)\S+ ){1,6}?\w{3,}ed"
    r" (?:the|an?|that|their|its|no|more|less|\w+ly)\b"
)


def lacking(claim: str) -> str:
    """What the claim does instead of giving a reason, or "" if it may give one."""
    if _METHOD.search(claim) and not _OUTCOME.search(claim):
        return METHOD
    for kind, pattern in _NO_REASON:
        if pattern.search(claim):
            return kind
    return "" if faults.has_verb(claim) or len(terms.of(claim)) > 4 else "fragment"


def is_detail(claim: str) -> bool:
    """Whether it gives a figure or tells what once happened, rather than what holds in general."""
    return bool(_FIGURE.search(claim) or (_PAST.search(claim) and not _PRESENT.search(claim)))
