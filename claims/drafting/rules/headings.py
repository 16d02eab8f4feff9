"""The claim that a heading or a title states, if it states one."""

import re
from collections import Counter

from claims.drafting.rules import faults
from cruxcore.text import normalize

_NUMBER = re.compile(
    r"^(?:(?:[A-Z][a-z]+ )?#?(?:\d+|[IVX]+|[A-H](?=[.)]))(?:\.(?:\d+|[IVX]+))*[.:)] |\d+ )"
)
_BREAK = re.compile(r": | [-–—] ")
_NO_STATEMENT = re.compile(
    r"(?:what|where|when|how|who|which|is|are|do|does|did|can|should|will|on|about|an?|towards?)\b",
    re.IGNORECASE,
)


class Spelling:
    """How the text spells words in mid-sentence, which undoes a heading's title case."""

    def __init__(self, prose: str) -> None:
        self._counts = Counter(re.findall(r"(?<=[a-z,] )[^\W\d_]+", prose))

    def sentence_case(self, words: str) -> str:
        long = re.findall(r"\b[^\W\d_]{4,}", words)
        if not all(word[0].isupper() for word in long):
            return words
        return re.sub(r"(?<=[ -])[A-Z][a-z]+\b", lambda found: self._usual(found[0]), words)

    def _usual(self, word: str) -> str:
        return word if self._counts[word] > self._counts[word.lower()] + 1 else word.lower()


def claim(heading: str, spelling: Spelling) -> str:
    """Empty for a heading that only names a topic or asks a question."""
    line = _NUMBER.sub("", normalize.one_line(heading.strip().partition("\n")[0])[:300])
    for part in reversed(_BREAK.split(line)):
        part = re.sub(r"^[Ww]hy (?!(?i:is|are|do|does|did|not)\b)", "", part).rstrip(".")
        # In "Trees that cool streets", the only verb belongs to a relative clause.
        main = re.split(
            r"(?i)\b(?:that|who|whose|which|where|when|(?<=\w )we|(?<=\w )you)\b", part
        )[0]
        if part and not _NO_STATEMENT.match(part) and faults.has_verb(main, surely=True):
            words = spelling.sentence_case(part)
            words = f"{words if re.match('[a-z]-', words) else words[0].upper() + words[1:]}."
            if not part.endswith("?") and not faults.of(words):
                return words
    return ""
