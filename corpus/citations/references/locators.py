"""Take the identifiers and the web address out of a reference, leaving its words."""

import re

from corpus.citations.mention import Written
from papers import identifiers

# Stands where a locator was, so that no title runs across the gap.
GAP = "¦"

_ADDRESS = re.compile(r"""(?:https?:\s?//\n?|(?<![\w.@/])www\.)[^\s<>"“”]{1,600}""", re.IGNORECASE)
_NEXT_LINE = re.compile(r"""[ \t]{0,4}\n[ \t]{0,12}([^\s<>"“”]{1,600})""")
_NO_PART = re.compile(r"(?i)https?:|www\.|doi:|arxiv:|[(\[]|(?:19|20)\d\d[a-z]?[.,)]{0,2}$")
_INNER_MARK = re.compile(r"[/_=?&%#]|\w[.-]\w")
_LEAD = r"""(?: (?:retrieved|accessed|available|online|disponible|disponível)
        (?:\s(?:online|from|at|on|via|sur|en|em)){1,2} | available\s?: | url | link\s?: )"""
_AROUND_GAP = re.compile(
    rf"(?:\b{_LEAD}[\s:]{{0,3}})?(?:[<(\[]\s?{GAP}\s?[>)\]]|{GAP})", re.IGNORECASE | re.VERBOSE
)


def take(text: str) -> tuple[str, Written]:
    """The words on one line, with `GAP` for each locator; and what the locators say."""
    found = identifiers.find(text)
    words = _without(text, [(one.start, one.end) for one in found])
    spans, urls, position = [], [], 0
    while match := _ADDRESS.search(words, position):
        url, position = _rejoined(words, match)
        spans.append((match.start(), position))
        if GAP not in url:
            urls.append(url if url[0] in "hH" else f"https://{url}")
    words = " ".join(_without(words, spans).split()).replace("``", "“").replace("''", "”")
    ids = tuple(dict.fromkeys(one.id for one in found))
    others = dict.fromkeys(other for one in found for other in one.alternatives if other not in ids)
    written = Written(identifiers=ids, alternatives=tuple(others), url=urls[0] if urls else "")
    return _AROUND_GAP.sub(GAP, words) if GAP in words else words, written


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return GAP.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _rejoined(text: str, address: re.Match[str]) -> tuple[str, int]:
    """The address with the lines that it wraps onto, and where it ends."""
    url, end = "".join(address[0].split()), address.end()
    for _ in range(5):
        line = _NEXT_LINE.match(text, end)
        if not line or not _continues(url, line[1], text[line.end() : line.end() + 1]):
            break
        url, end = url + line[1], line.end()
    whole = url.rstrip(".,;:!?'’*")
    for pair in ("()", "[]"):
        if whole.endswith(pair[1]) and whole.count(pair[1]) > whole.count(pair[0]):
            whole = whole[:-1].rstrip(".,;")
    return whole, max(end - len(url) + len(whole), address.start() + 1)


def _continues(url: str, word: str, after: str) -> bool:
    if _NO_PART.match(word) or url.endswith((",", ";", ")")) or not word.strip(f"-.,{GAP}"):
        return False
    if url.endswith(("-", "_", "=", "?", "&", "%", "#")):
        return True
    if url.endswith(".") and word[0].isupper():
        return "/" in word
    last = after != " " or word.endswith((".", ","))
    return bool(_INNER_MARK.search(word) and (not word[0].isupper() or url.endswith("/"))) or (
        url.endswith(("/", ".")) and last and word[0].islower()
    )
