"""Find where a title ends.

Quotation marks settle it. Otherwise a title runs to the end of its sentence, unless a venue
plainly begins before that. A stop after an initial or an abbreviation ends no sentence, and a
question may be followed by its subtitle.
"""

import re

from corpus.citations.references import venues
from corpus.citations.references.years import YEAR

_CLOSERS = {'"': '"”', "“": '”"“', "”": "”", "‘": "’'", "'": "'’", "«": "»", "„": "“”", "»": "«"}
_BREAK = re.compile(r"[.?!](?= |$)|(?<=[a-z]{3})\.(?=[A-Z][a-z]{1,20} )|[,;] | [(\[]| [-–—|] |¦")
_ABBREVIATION = re.compile(
    r"(?:\b(?:vs?|Vs|Mrs?|Ms|Dr|St|Prof|Jr|[Nn]o|cf|ca|spp?|Mt|al)|\b\w\.\w|\.\.|\. \.)\Z"
)
_LETTER = re.compile(r"(?:^|(\S{1,30}) )[A-Z]\Z")
_BEFORE_A_NAME = re.compile(r"[A-Z]\.|of|and|by|to|on|for|from|with|in|the|de|\S*[:,]")
_ASIDE = re.compile(
    rf"(?i)[^()\[\]]{{0,120}}?(?:\b{YEAR}[a-z]?[)\]](?![:\w]| [a-z])|\b(?:eds?|edn|edition|trans|tr"
    r"|vols?|pp|no|rep)\b\.|\b(?:edition|thesis|dissertation|online|internet|pdf|video|preprint"
    r"|blog|post|software|technical report|version)\b|¦)"
)
_PUBLISHED = re.compile(r"[A-Z][\w ,.]{2,30}: [A-Z][^()]{1,60}\)(?:[.,]|$)")
_NUMBERS = re.compile(rf"\d[-–:(]\s?\d|\b{YEAR}\b|\bpp?\. ?\d|\d, \d|\b[Vv]ol\b")


def split(text: str) -> tuple[str, str]:
    """The title with which the text begins, and the rest."""
    if found := quoted(text):
        return found
    for mark in _BREAK.finditer(text):
        if _ends_title(text, mark):
            keep = mark[0] in ("?", "!")
            return tidy(text[: mark.start() + keep]), text[mark.start() + keep :]
    return tidy(text), ""


def quoted(text: str) -> tuple[str, str] | None:
    """As `split`, if the whole title is in quotation marks and not just its first words."""
    closers = _CLOSERS.get(text[:1])
    if not closers:
        return None
    for mark in re.finditer(rf"[{closers}](?!\w)", text[1:500]):
        title, rest = text[1 : mark.end()], text[mark.end() + 1 :]
        if title.count("“") > title.count("”") or (text[0] == '"' and title.count('"') % 2):
            continue
        punctuated = title.rstrip().endswith((".", ",")) and not rest.startswith(":")
        if punctuated or re.match(r" ?(?:[.,;(\[¦–—-]|$|(?:by|in|In)\b)", rest):
            return tidy(title), rest
        if venues.begins(rest.lstrip()):
            return tidy(title), rest
    return None


def tidy(title: str) -> str:
    return title.strip(" ,;:*_|–—-").removesuffix(".").rstrip()


def _ends_title(text: str, mark: re.Match[str]) -> bool:
    before, after = text[max(0, mark.start() - 40) : mark.start()], text[mark.end() :].lstrip()
    sign = mark[0].strip()
    if sign == "¦" or not after:
        return True
    if sign == ".":
        return _is_full_stop(before, after)
    if sign in "?!":
        return venues.begins(after) or not _is_subtitle(after)
    if sign in "([":
        return bool(_ASIDE.match(after) or _PUBLISHED.match(after))
    if sign in ",;":
        return _is_last_comma(after)
    return venues.begins(after.split(". ")[0])


def _is_full_stop(before: str, after: str) -> bool:
    if _ABBREVIATION.search(before) or after.startswith("."):
        return after.startswith(("In ", "arXiv", "¦"))
    if letter := _LETTER.search(before):
        if not letter[1] or _BEFORE_A_NAME.fullmatch(letter[1]) or after[0].islower():
            return after.startswith(("In ", "arXiv", "¦"))
        return venues.begins(after) or not re.match(r"[A-Z]\. |\w+['’]s", after)
    return True


def _is_subtitle(after: str) -> bool:
    """Whether words that follow a question carry the title on, in their turn ending in a venue."""
    first = re.split(r"[.?!] |¦|, (?=\d)", after, maxsplit=1)
    words = first[0].split()
    in_a_sentence = sum(word.islower() and len(word) > 3 for word in words) > 1
    opens_like_one = bool(re.match(r"(?:An?|The|On|Towards?|How|Why) |[a-z]", after))
    followed = len(first) > 1 and bool(re.search(r"[^\W\d]{3}", first[1]))
    too_long = len(words) > 4 and not venues.is_named(first[0])
    plausible = in_a_sentence or opens_like_one or followed or too_long
    return plausible and not _NUMBERS.search(first[0])


def _is_last_comma(after: str) -> bool:
    if venues.is_detail(after) or after.startswith("¦"):
        return True
    if re.match(rf"{YEAR}[-–]\d", after):
        return False
    # If a sentence ends before any volume or year, and a venue follows it, this is its title.
    stop = re.search(r"(?<=\w{4})[.?] (?=[^\W\d])", after)
    if stop and not _NUMBERS.search(after[: stop.start()]) and not after.startswith(("in ", "In")):
        rest = after[stop.end() :]
        if not venues.is_detail(rest) and not re.match(r"\w{1,6}\. ", after):
            return False
    # "Title, Place, Publisher, 1999" has no word that gives the venue away.
    return venues.begins(after) or bool(
        re.match(rf"(?:[A-Z][\w.-]{{1,20}} ?){{1,3}}, [A-Z][^,:]{{1,40}}(?:, {YEAR}|\.?$)", after)
    )
