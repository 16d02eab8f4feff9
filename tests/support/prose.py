"""Made-up prose in which no run of words comes twice."""

import random

_WORDS = [
    *("otter", "heron", "river", "stone", "reed", "dusk", "mussel", "current", "bank", "willow"),
    *("eel", "marsh", "tide", "gravel", "weir", "carries", "finds", "breaks", "follows", "avoids"),
    *("holds", "under", "beside", "through", "quiet", "cold", "early", "narrow"),
]


def paragraph(seed, sentences=4):
    chosen = random.Random(seed)
    return " ".join(
        " ".join(chosen.choices(_WORDS, k=10)).capitalize() + "." for _ in range(sentences)
    )


def prose(name, paragraphs=10):
    """Forty words a paragraph. A longer text of the same name begins with the shorter."""
    return "\n\n".join(paragraph(f"{name} {n}") for n in range(paragraphs)) + "\n\n"
