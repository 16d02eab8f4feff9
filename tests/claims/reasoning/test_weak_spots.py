import pytest

from claims.reasoning.status import evaluate
from claims.reasoning.weak_spots import weak_spots
from tests.support.arrows import graph, random_graph

OBJECTION = "c2 rebuts c1; p1 supports c2"


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        (OBJECTION, "unanswered", [1]),
        ("c2 rebuts c1", "unanswered", []),
        (f"{OBJECTION}; c3 undercuts l1", "unanswered", [1]),
        (f"{OBJECTION}; e2 undercuts l1", "unanswered", [3]),
        (f"{OBJECTION}; p2 rebuts c2; p3 rebuts c1", "unanswered", [4, 3]),
        ("p1 supports c2; c2 supports c1; p1 supports c1", "single-paper", [1, 2]),
        ("p1 supports c2; c2 supports c1; p2 supports c1", "single-paper", [2]),
        ("p1 supports c1; p2 supports c1; p3 undercuts l2", "single-paper", [1]),
        ("c2 supports c3; c3 supports c1; c1 supports c2", "no-evidence", [1, 3, 2]),
        ("p1 rebuts c1", "no-evidence", []),
    ],
)
def test_weak_spots_nearest_first(text, kind, expected):
    spots = [spot for spot in weak_spots(graph(text), [1]) if spot.kind == kind]
    assert [spot.link or spot.claim for spot in spots] == expected


def test_a_claim_on_a_single_paper_falls_without_it():
    tried = 0
    for seed in range(300):
        arrows = [a for a in random_graph(seed) if a.kind != "undercuts"]
        for spot in weak_spots(arrows, [0, 1]):
            if spot.kind == "single-paper":
                tried += 1
                rest = [a for a in arrows if a.source_paper != spot.paper]
                assert not evaluate(rest).claim(spot.claim).live, seed
    assert tried > 50
