"""The details of a sentence that can be got wrong: its numbers and its names.

Two details are comparable when they are of one sort: versions of one name (GPT-4 and GPT-3.5),
or amounts of one thing (per cent, parameters, years). A number that counts nothing is left out.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from corpus.citations.matching import vocabulary
from cruxcore.text import english, normalize

YEAR, NAME = "(year)", "(name)"
# A great many of something unnamed, as in "Tern (70B)".
_SIZE = "(size)"
_SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "b": 1e9, "bn": 1e9}
_SCALES |= {"billion": 1e9, "t": 1e12, "trillion": 1e12}
_FIGURE = r"(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,15})(?:\.\d{1,9})?(?!\d)"
_SCALE = r"(?:[\s-]?(?:thousand|million|billion|trillion|bn)|[kKMBT])\b"
_AMOUNT = re.compile(
    rf"""(?<![\w.,/:^+–-])(?P<money>[$£€])?(?P<low>{_FIGURE})(?P<low_scale>{_SCALE})?
    (?:(?:%?\s?[–-]\s?|\sto\s|%?(?P<and>\sand\s))(?P<high>{_FIGURE})(?P<scale>{_SCALE})?)?
    (?:(?P<share>\s?(?:%|per\s?cent\b))|(?P<times>\s?[x×](?!\w)|[\s-](?:times|fold)\b))?
    (?![\w/:]|\.\d)""",
    re.VERBOSE,
)
_COUNTED = re.compile(r"[\s-]([^\W\d_]+)")
_BEFORE = re.compile(
    r"(?:(?P<about>\b(?:about|around|roughly|approximately|nearly|almost|some)|[~∼≈])"
    r"|(?P<over>\b(?:over|above|more\sthan|at\sleast)|>)"
    r"|(?P<under>\b(?:under|below|less\sthan|fewer\sthan|at\smost)|<)"
    r"|(?P<between>\bbetween))\s?\Z",
    re.IGNORECASE,
)
_VERSIONED = re.compile(
    r"(?<![\w-])(?:([^\W\d_]{2,})-|([A-Z][^\W\d_]+)\s?)(\d{1,3}(?:\.\d)?[a-z]?)"
    r"(?![\w%]|[.,]\d|\s(?:thousand|million|billion|trillion|per\s?cent))"
)
# These number the parts of a text, or are not names at all.
_NO_FAMILY = re.compile(
    r"(?:figure|fig|table|section|chapter|part|paper|page|step|appendix|equation|theorem|lemma"
    r"|experiment|study|top|mid|pre|post)s?"
)
_PROPER = re.compile(r"(?<=[a-z,]\s)[A-Z][^\W\d_]+(?![\w-]|\s(?:et\sal|\d))")
_ROUGHLY, _LARGE = 0.1, 100_000


class Detail(NamedTuple):
    start: int
    end: int
    sort: str
    # A name has its words; an amount has the least and the most that it could stand for.
    name: str = ""
    least: float = 0
    most: float = 0

    def is_like(self, other: "Detail") -> bool:
        sized = _SIZE in (self.sort, other.sort) and min(self.least, other.least) >= _LARGE
        return self.sort == other.sort or sized

    def agrees_with(self, other: "Detail") -> bool:
        return self.name == other.name and self.least <= other.most and other.least <= self.most


def of(sentence: str) -> list[Detail]:
    found = list(_versions(sentence))
    for detail in (*_amounts(sentence), *_names(sentence)):
        if not any(other.start < detail.end and detail.start < other.end for other in found):
            found.append(detail)
    return sorted(found)


def _versions(sentence: str) -> Iterator[Detail]:
    for match in _VERSIONED.finditer(sentence):
        family = normalize.letters(match[1] or match[2])
        # Any word has a capital at the start of a sentence: "Training 12 models".
        is_plain = match.start() == 0 and match[0].istitle() and len(match[0].split()) > 1
        if vocabulary.keywords(family) and not _NO_FAMILY.fullmatch(family) and not is_plain:
            yield Detail(*match.span(), f"{family}-", match[3])


def _names(sentence: str) -> Iterator[Detail]:
    for match in _PROPER.finditer(sentence):
        name = normalize.letters(match[0])
        if vocabulary.keywords(name) and not _NO_FAMILY.fullmatch(name):
            yield Detail(*match.span(), NAME, name)


def _amounts(sentence: str) -> Iterator[Detail]:
    position = 0
    while match := _AMOUNT.search(sentence, position):
        before = _BEFORE.search(sentence, max(0, match.start() - 15), match.start())
        bound = before.lastgroup if before else ""
        if match["and"] and bound != "between":
            match = _AMOUNT.match(sentence, match.start(), match.start("and")) or match
        position = match.end()
        if not (sort := _sort(match, sentence)):
            continue
        ends = [_limits(match["low"], match["low_scale"] or match["scale"], sort)]
        ends += [_limits(match["high"], match["scale"], sort)] if match["high"] else []
        least, most = min(low for low, _ in ends), max(high for _, high in ends)
        if bound == "about" and sort != YEAR:
            least, most = least * (1 - _ROUGHLY), most * (1 + _ROUGHLY)
        least = 0 if bound == "under" else least
        most = float("inf") if bound == "over" else most
        yield Detail(*match.span(), sort, "", least, most)


def _sort(match: re.Match[str], sentence: str) -> str:
    if match["share"] or match["times"] or match["money"]:
        return match["money"] or ("%" if match["share"] else "×")
    if re.fullmatch(r"(?:1[6-9]|20)\d\d", match[0]):
        # Only a year that dates something: others belong to references, or are counts.
        dates = re.search(r"\b(?:in|since|from|by|until)\s\Z", sentence[: match.start()], re.I)
        return YEAR if dates else ""
    counted = _COUNTED.match(sentence, match.end())
    words = vocabulary.keywords(counted[1]) if counted else []
    if words:
        return english.stem(words[0])
    return _SIZE if match["low_scale"] or match["scale"] else ""


def _limits(figure: str, scale: str | None, sort: str) -> tuple[float, float]:
    """What may have been rounded to this figure: 1.3B is from 1.25 to 1.35 billion."""
    whole, _, decimals = figure.replace(",", "").partition(".")
    value = float(f"{whole}.{decimals}")
    if sort == YEAR:
        return value, value
    step = 10.0 ** (-len(decimals) if decimals else len(whole) - len(whole.rstrip("0")))
    # A round number is not taken to be rounder than a tenth of itself.
    slack = min(step / 2, max(0.5, value * _ROUGHLY)) * 0.999
    factor = _SCALES[scale.strip("- \n\t\xa0").strip().lower()] if scale else 1
    return (value - slack) * factor, (value + slack) * factor
