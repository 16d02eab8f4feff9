"""One score from words and meaning. The weight was chosen on SciFact's training claims."""

from collections.abc import Mapping

_MEANING = 0.5
# A text with none of the words must be this close. Unrelated texts seldom reach it.
CLOSE = 0.35


def fuse(by_words: Mapping[int, float], by_meaning: Mapping[int, float]) -> dict[int, float]:
    """Scores from 0 to 1, best first. A text that has no vector yet goes by its words alone."""
    most_words = max(by_words.values(), default=0) or 1
    most_meaning = max([CLOSE, *by_meaning.values()])
    scores = {}
    for key in {*by_words, *(key for key, value in by_meaning.items() if value >= CLOSE)}:
        words = by_words.get(key, 0) / most_words
        meaning = max(by_meaning[key], 0) / most_meaning if key in by_meaning else words
        scores[key] = (1 - _MEANING) * words + _MEANING * meaning
    return dict(sorted(scores.items(), key=lambda item: (-item[1], item[0])))
