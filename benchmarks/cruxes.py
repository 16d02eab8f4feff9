"""How long ranking the cruxes takes, uncached, on generated debates: python benchmarks/cruxes.py"""

import random
import time
from collections.abc import Callable

from cruxmap.claims.reasoning.cruxes import cruxes
from cruxmap.claims.reasoning.graph import Arrow, Basis, Kind

CLAIMS, LINKS, PAPERS, POSITIONS = 1000, 2500, 300, 5
# Where the links from claim n may point.
SHAPES: dict[str, Callable[[int], range]] = {
    "branching": range,
    "deep": lambda n: range(max(0, n - 10), n),
    "cyclic": lambda _: range(CLAIMS),
}


def debate(targets: Callable[[int], range]) -> list[Arrow]:
    """Every claim bears on a position, and most have a paper for them and one against."""
    rng = random.Random(0)
    arrows: list[Arrow] = []

    def from_claim(claim: int, kind: Kind, target: int) -> None:
        ends = (None, target) if kind.points_at_link else (target, None)
        arrows.append(Arrow(len(arrows), kind, None, claim, *ends, ""))

    def from_paper(kind: Kind, claim: int) -> None:
        paper = rng.randrange(PAPERS)
        arrows.append(Arrow(len(arrows), kind, paper, None, claim, None, Basis.FINDING))

    for claim in range(POSITIONS, CLAIMS):
        kind = rng.choice([Kind.SUPPORTS, Kind.SUPPORTS, Kind.SUPPORTS, Kind.REBUTS])
        from_claim(claim, kind, rng.choice([n for n in targets(claim) if n < claim]))
    for kind in (Kind.SUPPORTS, Kind.REBUTS):
        for claim in rng.sample(range(CLAIMS), 600):
            from_paper(kind, claim)
    while len(arrows) < LINKS:
        claim, kind = rng.randrange(POSITIONS, CLAIMS), rng.choice(list(Kind))
        choices = range(len(arrows)) if kind.points_at_link else targets(claim)
        if (target := rng.choice(choices)) != claim:
            from_claim(claim, kind, target)
    return arrows


def main() -> None:
    for name, targets in SHAPES.items():
        arrows = debate(targets)
        start = time.process_time()
        found = cruxes(arrows, range(POSITIONS))
        print(f"{name}: {len(found)} contested claims in {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main()
