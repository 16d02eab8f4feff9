"""Letting the embedding model weigh in on the order of a vague citation's candidates."""

from corpus.citations.candidate import Candidate
from corpus.citations.matching.ranking import Context
from cruxcore.inference import availability

# Reciprocal rank fusion. The lists are short, so the first places should count for much.
_DAMPING = 2


def by_meaning(context: Context, candidates: list[Candidate]) -> list[Candidate]:
    """The same candidates, by words and meaning together. Unchanged without the model."""
    if len(candidates) < 2 or not availability.has_embedder():
        return candidates
    from cruxcore.inference.embedding import embed

    said = f"{context.words} {context.after}"
    vectors = embed([said, *(f"{work.title}. {work.abstract}" for work in candidates)])
    nearness = vectors[1:] @ vectors[0]
    by_words = range(len(candidates))
    nearest = sorted(by_words, key=lambda place: -nearness[place])

    def merit(place: int) -> float:
        return 1 / (_DAMPING + place) + 1 / (_DAMPING + nearest.index(place))

    return [candidates[place] for place in sorted(by_words, key=merit, reverse=True)]
