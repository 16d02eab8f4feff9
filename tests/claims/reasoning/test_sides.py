import random

import pytest

from claims.reasoning.graph import Side
from claims.reasoning.sides import Sides
from claims.reasoning.status import evaluate
from tests.support.arrows import arrow, graph, random_graph

# The links, then each side's papers with the links of their paths to claim 1.
CASES = {
    "no links": ("", {}),
    "both sides": ("p1 supports c1; p1 rebuts c1", {"for": {1: [1]}, "against": {1: [2]}}),
    "the shortest path": ("p1 supports c2; c2 supports c1; p1 supports c1", {"for": {1: [3]}}),
    "two negatives, but not three": (
        "c2 rebuts c1; c3 rebuts c2; p1 supports c3; p2 rebuts c3",
        {"defends": {1: [3, 2, 1]}},
    ),
    "a qualification": ("p1 qualifies c1; e2 undercuts l1", {}),
    "a premise": (
        "p1 supports c1; c2 underpins l1; p2 supports c2; p3 rebuts c2",
        {"for": {1: [1], 2: [3, 2, 1]}, "against": {3: [4, 2, 1]}},
    ),
    "an argued undercut": (
        "p1 supports c1; e2 undercuts l1",
        {"for": {1: [1]}, "against": {2: [2, 1]}},
    ),
    "a defeated support": (
        "c2 supports c1; p1 supports c2; p2 undercuts l1; p3 underpins l1",
        {"against": {2: [3, 1]}},
    ),
    "a defeated objection": ("p1 rebuts c1; p2 undercuts l1", {"defends": {2: [2, 1]}}),
    "a defeated undercut": (
        "p1 supports c1; p2 undercuts l1; p3 undercuts l2",
        {"for": {1: [1]}, "defends": {3: [3, 2, 1]}},
    ),
    "no way through the position": (
        "c1 rebuts c2; c2 rebuts c1; p1 supports c1; p2 supports c2",
        {"for": {1: [3]}, "against": {2: [4, 2]}},
    ),
    "no way round a cycle": (
        "c2 supports c1; c2 rebuts c3; c3 rebuts c2; p1 supports c2",
        {"for": {1: [4, 1]}},
    ),
    "a longer route where the shortest is barred": (
        "c2 supports c1; c3 rebuts c2; c2 rebuts c3; p1 supports c2;"
        "c4 supports c1; c5 supports c4; c3 rebuts c5",
        {"for": {1: [4, 1]}, "defends": {1: [4, 3, 7, 6, 5]}},
    ),
    "an absent target": ("p1 undercuts l9", {}),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_sides(text, expected):
    arrows = graph(text)
    found = Sides(arrows, evaluate(arrows).defeated).paths(1)
    assert {
        side: {paper: [link.id for link in path] for paper, path in papers.items()}
        for side, papers in found.items()
    } == {side: expected.get(side, {}) for side in Side}


def every_path(arrows, position, defeated):
    """Every path that repeats no claim or link, walked forwards from each paper."""
    paths = [(a,) for a in arrows if a.source_paper is not None]
    for path in paths:
        last = path[-1]
        if last.kind == "qualifies":
            continue
        if last.id in defeated and (len(path) == 1 or path[-2].kind != "undercuts"):
            continue
        if last.target_claim == position:
            yield path
        elif last.target_claim is None:
            paths += [(*path, a) for a in arrows if a.id == last.target_link and a not in path]
        elif all(a.target_claim != last.target_claim for a in path[:-1]):
            paths += [(*path, a) for a in arrows if a.source_claim == last.target_claim]


def test_agrees_with_trying_every_path_in_any_order():
    for seed in range(3000):
        arrows = random_graph(seed, claims=7, links=24)
        defeated = evaluate(arrows).defeated
        expected = {side: {} for side in Side}
        for path in every_path(arrows, 0, defeated):
            negatives = sum(a.kind in ("rebuts", "undercuts") for a in path)
            if negatives < 3:
                side = ("for", "against", "defends")[negatives]
                expected[side].setdefault(path[0].source_paper, []).append(path)
        sides = Sides(arrows, defeated)
        found = sides.paths(0)
        assert sides.papers(0) == {side: list(papers) for side, papers in found.items()}
        for side, papers in expected.items():
            assert found[side].keys() == papers.keys(), seed
            for paper, paths in papers.items():
                assert found[side][paper] in paths, seed
                assert len(found[side][paper]) == min(map(len, paths)), seed
        random.Random(seed).shuffle(arrows)
        assert Sides(iter(arrows), defeated).paths(0) == found, seed


def test_a_long_chain():
    arrows = [arrow(n, f"c{n + 1}", "supports", n) for n in range(20_000)]
    arrows.append(arrow(20_000, "p1", "rebuts", 20_000))
    assert Sides(arrows, ()).paths(0)[Side.AGAINST] == {1: tuple(reversed(arrows))}
