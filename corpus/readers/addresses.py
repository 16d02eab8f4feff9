"""Find the web addresses that a text spells out."""

import re
from bisect import bisect_left

from corpus.readers.reading import Hyperlink

_ADDRESS = re.compile(
    r"""(?:https?://|(?<![\w.@/])www\.)\w
    (?: [^\s<>()\[\]{}"“”‘’«»—|，。；）] | \([^\s()]{0,100}\) | <[^\s<>]{1,80}>(?=\d) )+""",
    re.IGNORECASE | re.VERBOSE,
)


def bare_links(text: str) -> list[Hyperlink]:
    links = []
    for match in _ADDRESS.finditer(text):
        written = match[0].rstrip(".,;:!?'*…")
        url = written if written[0] in "hH" else f"https://{written}"
        links.append(Hyperlink(match.start(), match.start() + len(written), url))
    return links


def with_bare_links(text: str, marked: list[Hyperlink]) -> tuple[Hyperlink, ...]:
    starts = [link.start for link in marked]
    bare = []
    for link in bare_links(text):
        before = bisect_left(starts, link.end)
        if not before or marked[before - 1].end <= link.start:
            bare.append(link)
    return tuple(sorted(marked + bare))
