"""What the entailment model makes of a premise and a claim, before any weighing of ours."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cruxcore.inference import loading
from cruxcore.inference.availability import ENTAILMENT

_LONGEST = 320


class Odds(NamedTuple):
    """The logarithm of the odds of each against neutral."""

    supports: float
    rebuts: float


def odds(claim: str, premises: Sequence[str]) -> list[Odds]:
    return _READER.get().odds(claim, premises)


class _Reader:
    def __init__(self, folder: Path) -> None:
        from cruxcore.inference.deberta import Deberta

        self._tokenizer = loading.tokenizer(folder, _LONGEST)
        self._network = Deberta(folder)
        labels = ("entailment", "contradiction", "neutral")
        self._columns = [self._network.labels.index(label) for label in labels]

    def odds(self, claim: str, premises: Sequence[str]) -> list[Odds]:
        pairs = [self._tokenizer.encode((premise, claim)).ids for premise in premises]
        rows = self._network.logits(pairs)[:, self._columns].tolist()
        return [Odds(yes - neutral, no - neutral) for yes, no, neutral in rows]


_READER = loading.Loaded(ENTAILMENT, _Reader)
