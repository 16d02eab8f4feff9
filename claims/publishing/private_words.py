"""Telling which of some short texts are in a private draft's words.

A text is, if it has a draft's title or ten of its words in a row, or if most of it is made of the
draft's phrases. A stock phrase that both happen to use is not enough. The rule errs towards leaving
a text out, which is told to the person and can be overruled.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from corpus.models import Document, Passage
from cruxcore.text import english, normalize
from papers.models import Paper

_PHRASE, _SHORTEST, _RUN = 4, 3, 10
_MOST = 0.6
_Words = tuple[str, ...]


class Origin(NamedTuple):
    # Since when the library has had the words in that draft.
    since: datetime
    draft: int


def find(texts: Iterable[str], drafts: Collection[Paper]) -> dict[str, Origin]:
    """Those that are, each with the earliest such draft."""
    candidates = {text: tuple(normalize.words(text)) for text in set(texts) if drafts and text}
    holders = defaultdict(list)
    for text, words in candidates.items():
        for phrase in set(_phrases(words)):
            holders[phrase].append(text)
    found: dict[str, Origin] = {}
    for origin, source in _sources(drafts):
        held = tuple(normalize.words(source))
        shared = holders.keys() & {*_runs(held, _PHRASE), *_runs(held, _SHORTEST)}
        for text in {text for phrase in shared for text in holders[phrase]}:
            if _is_made_of(candidates[text], shared):
                found[text] = min(origin, found.get(text, origin))
    for draft in drafts:
        origin = Origin(draft.created_at, draft.pk)
        # People also name it without its subtitle, or by its key.
        written = (draft.title, draft.title.partition(":")[0], draft.citekey)
        title, *others = (tuple(normalize.words(name)) for name in written)
        for text, words in candidates.items():
            if _names(words, title) or any(n in _runs(words, len(n)) for n in others if n[1:]):
                found[text] = min(origin, found.get(text, origin))
    return found


def repeats(text: str, source: str) -> bool:
    """Whether the text is in the words of this other source."""
    held = tuple(normalize.words(source))
    phrases = {*_runs(held, _PHRASE), *_runs(held, _SHORTEST)}
    return all(phrase in phrases for phrase in _phrases(tuple(normalize.words(text))))


def _sources(drafts: Collection[Paper]) -> Iterator[tuple[Origin, str]]:
    """A text at a time. A draft that came in a debate file has only its quotes."""
    for draft in drafts:
        texts = Document.objects.filter(paper=draft).values_list("created_at", "text")
        for made, text in texts.iterator(1):
            yield Origin(min(made, draft.created_at), draft.pk), text
        quotes = Passage.objects.filter(paper=draft, document=None).values_list("quote", flat=True)
        yield Origin(draft.created_at, draft.pk), "\n".join([draft.abstract, *quotes])


def _runs(words: _Words, length: int) -> Iterator[_Words]:
    return zip(*(words[skip:] for skip in range(length)), strict=False)


def _phrases(words: _Words) -> Iterator[_Words]:
    return _runs(words, _SHORTEST if len(words) == _SHORTEST else _PHRASE)


def _is_made_of(words: _Words, shared: Collection[_Words]) -> bool:
    covered: set[int] = set()
    in_a_row = 0
    for start, phrase in enumerate(_phrases(words)):
        in_a_row = in_a_row + 1 if phrase in shared else 0
        if in_a_row:
            covered.update(range(start, start + len(phrase)))
        if in_a_row + _PHRASE - 1 >= _RUN:
            return True
    telling = sum(not english.is_stop_word(words[place]) for place in covered)
    return telling > 1 and len(covered) >= _MOST * len(words)


def _names(words: _Words, title: _Words) -> bool:
    """A position's label can be the start of its essay's title. One word is any text's."""
    if min(len(words), len(title)) < 2:
        return bool(title) and words == title
    return words == title[: len(words)] or title in _runs(words, len(title))
