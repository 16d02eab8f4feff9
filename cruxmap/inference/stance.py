"""Whether a text supports a claim, rebuts it, or does neither."""

import math
from dataclasses import dataclass
from typing import Literal

from cruxmap.corpus import sentences
from cruxmap.folding import storable
from cruxmap.inference import embedding, entailment

Label = Literal["supports", "rebuts", "neutral"]


@dataclass(frozen=True)
class Stance:
    stance: Label
    confidence: float
    confident: bool
    # The offsets in the text of the sentence that decided it.
    span: tuple[int, int]


def judge(claim: str, text: str) -> Stance:
    spans = sentences.spans(text) or [(0, 0)]
    vectors = embedding.embed([claim, *(text[start:end] for start, end in spans)])
    best = [spans[n] for n in (vectors[1:] @ vectors[0]).argsort()[::-1][:3]]
    premise = " ".join(text[start:end] for start, end in sorted(best))
    [odds] = entailment.odds(storable(claim), [storable(premise)])
    weights: dict[Label, float] = {
        "supports": math.exp(odds.supports),
        "rebuts": math.exp(odds.rebuts),
        "neutral": 1,
    }
    label = max(weights, key=weights.__getitem__)
    confidence = weights[label] / sum(weights.values())
    return Stance(label, confidence, label != "neutral" and confidence > 0.9, best[0])
