"""Comparing claims across texts, by the words that they share."""

from collections.abc import Sequence
from typing import Literal

from cruxmap.claims.drafting.proposals import Kind
from cruxmap.claims.drafting.statements import stems
from cruxmap.corpus.readers.reading import Reading


def nearest(text: str, candidates: Sequence[str]) -> tuple[int, Kind] | None:
    shared = [len(stems(text) & stems(candidate)) for candidate in candidates]
    return (shared.index(max(shared)), "supports") if any(shared) else None


def same(new: Sequence[str], others: Sequence[str]) -> list[tuple[int, int, float]]:
    return [(i, j, 1.0) for i, a in enumerate(new) for j, b in enumerate(others) if a == b]


def answer(question: str, thesis: str, reading: Reading | None) -> Literal["yes", "no", ""]:
    return "no" if " not " in thesis else "yes"
