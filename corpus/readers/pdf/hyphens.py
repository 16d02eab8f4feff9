"""Decide whether a hyphen at the end of a line is the author's or the typesetter's."""

import re
from collections import Counter
from collections.abc import Iterable

_HEAD = re.compile(r"[^\W_]+(?=-$)")
_TAIL = re.compile(r"[^\W_]+")
_ADDRESS = re.compile(r"://|www\.|\b10\.\d{4,9}/|@|\w\.\w+/|/.*/")
_PUNCTUATION = "\"'“”‘’()[]{}.,;:?!*"


class Spelling:
    """How a document spells its words where no line break interferes."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._words: Counter[str] = Counter()
        # Without the two parts of each broken word.
        whole = re.sub(r"-\n\S*", "\0", "\n".join(lines).lower())
        for token, count in Counter(whole.split()).items():
            if "\0" in token:
                continue
            parts = token.strip(_PUNCTUATION).split("-")
            for index, part in enumerate(parts):
                self._words[part] += count
                if index:
                    self._words[f"{parts[index - 1]}-{part}"] += count

    def join(self, line: str, following: str) -> tuple[str, str]:
        """The line as it should be written, and what goes between it and the next."""
        if line[-1] not in "-–—" or line[-2:-1] in ("", " "):
            return line, "\n"
        before, after = line.rpartition(" ")[2][-200:], following.partition(" ")[0][:200]
        head, tail = _HEAD.search(before), _TAIL.match(after)
        if not head or not tail or _ADDRESS.search(before) or _ADDRESS.search(before + after):
            return line, ""
        start, end = head[0].lower(), tail[0].lower()
        closed, hyphenated = self._words[start + end], self._words[f"{start}-{end}"]
        if start[-1].isdigit() or end[0].isdigit() or hyphenated > closed:
            return line, ""
        if closed:
            return line[:-1], ""
        if after in ("and", "or"):
            return line, "\n"
        changes_case = tail[0][0].isupper() != (len(start) > 1 and head[0].isupper())
        two_words = all(len(word) > 3 and self._words[word] for word in (start, end))
        # TeX does not break a word that already has a hyphen anywhere else.
        compound = after[tail.end() : tail.end() + 1] == "-" and self._words[start] > 0
        return (
            (line, "")
            if changes_case or two_words or compound or len(start) < 2
            else (line[:-1], "")
        )
