"""Find Pandoc's citation keys in the text that Markdown was read to.

"@word" is also how people write a handle, so outside brackets it needs an entry in the
bibliography, or else a year in it and a file that plainly cites by key.
"""

import re

from corpus.readers.bibliographies import Bibliography
from corpus.readers.reading import CitedKey, Reading
from papers import identifiers

_KEY = re.compile(
    r"(?<![\w/@\\])@(?:\{(?P<braced>[^{}\s]{1,200})\}|(?P<key>\w+(?:[:.#$%&+?<>~/-]\w+)*))"
)
_BRACKETS = re.compile(r"\[[^\[\]]{1,2000}\]")
_CROSS_REFERENCE = re.compile(
    r"(?i)(?:fig|sec|tbl|eq|lst|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|tip|nte|wrn|imp|cau)[-:]"
    r"|ref\Z"
)


def listed(nocite: str) -> list[str]:
    """The keys of a `nocite` field; "*" stands for all."""
    return ["*"] if "@*" in nocite else [m["braced"] or m["key"] for m in _KEY.finditer(nocite)]


def keys(
    reading: Reading, code: list[tuple[int, int]], bibliography: Bibliography
) -> tuple[CitedKey, ...]:
    text = reading.text
    literal = _mask(len(text), code)
    linked = _mask(len(text), [(link.start, link.end) for link in reading.links])
    bracketed = _mask(len(text), [brackets.span() for brackets in _BRACKETS.finditer(text)])
    sure, likely = [], []
    for match in _KEY.finditer(text):
        at, key = match.start(), match["braced"] or match["key"]
        if literal[at]:
            continue
        cited = CitedKey(at, match.end(), key)
        if bibliography.find(key):
            sure.append(cited)
        elif linked[at] or _CROSS_REFERENCE.match(key) or identifiers.parse(key):
            continue
        elif bracketed[at] or match["braced"]:
            sure.append(cited)
        elif re.search(r"[^\W\d].{0,2}\d\d", key):
            likely.append(cited)
    return tuple(sorted(sure + likely)) if sure or bibliography.named else ()


def _mask(length: int, spans: list[tuple[int, int]]) -> bytearray:
    mask = bytearray(length)
    for start, end in spans:
        mask[start:end] = b"\1" * (end - start)
    return mask
