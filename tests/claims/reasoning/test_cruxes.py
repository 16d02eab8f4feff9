import pytest

from claims.reasoning.cruxes import cruxes
from claims.reasoning.status import Standing, evaluate, settled_each_way
from tests.support.arrows import graph, random_graph
from tests.support.literal_rules import literal_standing, literal_statuses

FIRM, OUT = Standing(True, True), Standing(False, False)


def behind(arrows, positions):
    found = []
    while more := [
        a
        for a in arrows
        if a not in found
        and (
            a.target_claim in {*positions, *(b.source_claim for b in found)} - {None}
            or a.target_link in {b.id for b in found}
        )
    ]:
        found += more
    return found


def literal_cruxes(arrows, positions):
    """For each contested claim below the positions, the two counts that rank it."""

    def forced(claim, standing, position):
        live, firm = literal_standing(arrows, range(6), {("claim", claim): standing})
        direct = [a for a in arrows if a.target_claim == position]
        rebutted = any(a.kind == "rebuts" and ("link", a.id) in live for a in direct)
        status = (("claim", position) in live, ("claim", position) in firm, rebutted)
        return status, [(("link", a.id) in live, ("link", a.id) in firm) for a in direct]

    statuses, counts = literal_statuses(arrows, positions), {}
    for claim in {a.source_claim for a in behind(arrows, positions)}:
        if statuses.get(claim) == "contested":
            pairs = [
                (forced(claim, FIRM, p), forced(claim, OUT, p)) for p in positions if p != claim
            ]
            counts[claim] = tuple(sum(one[n] != other[n] for one, other in pairs) for n in (0, 1))
    return counts


def test_agrees_with_the_literal_definition():
    met = set()
    for seed in range(1000):
        arrows, positions = random_graph(seed, links=24), [0, 1, 2][: seed % 3 + 1]
        expected = literal_cruxes(arrows, positions)
        found = cruxes(behind(arrows, positions), positions)
        counts = {crux.claim: (crux.statuses_moved, crux.positions_touched) for crux in found}
        assert counts == expected, seed
        assert list(counts.values()) == sorted(expected.values(), reverse=True), seed
        met.update(expected.values())
    assert met >= {(0, 0), (0, 1), (1, 1), (1, 2), (2, 2)}


def test_going_on_from_the_fixpoint_equals_starting_afresh():
    for seed in range(1000):
        arrows = random_graph(seed, claims=12, links=45)
        now = evaluate(arrows)
        for claim, links, statuses in settled_each_way(arrows, range(12)):
            true, false = (evaluate(arrows, {claim: fixed}) for fixed in (FIRM, OUT))
            for id in range(len(arrows)):
                assert links.get(id, (now.link(id),) * 2) == (true.link(id), false.link(id)), seed
            for id in set(range(12)) - {claim}:
                both = statuses.get(id, (now.status(id),) * 2)
                assert both == (true.status(id), false.status(id)), seed


@pytest.mark.parametrize(
    ("text", "if_true", "if_false"),
    [
        ("c2 supports c1", "supported", "open"),
        ("c2 rebuts c1; p3 supports c1", "contested", "supported"),
        ("p3 supports c1; c2 undercuts l3", "open", "supported"),
        ("p3 supports c1; c2 underpins l3", "supported", "tentative"),
        ("c2 supports c1; p3 supports c1", "supported", "supported"),
    ],
)
def test_what_would_follow(text, if_true, if_false):
    [crux] = cruxes(graph(f"p1 supports c2; p2 rebuts c2; {text}"), [1])
    assert [effect[:3] for effect in crux.effects] == [(1, if_true, if_false)]
