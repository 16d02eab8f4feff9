import random

import pytest

from claims.reasoning.status import Standing, evaluate
from tests.support.arrows import arrow, graph, random_graph
from tests.support.literal_rules import literal_standing, literal_statuses

FIRM, LIVE, OUT = Standing(True, True), Standing(True, False), Standing(False, False)
OBJECTION = "p1 supports c1; p2 supports c2; c2 rebuts c1"
CHAIN = "p1 supports c1; c1 supports c2"
PREMISE = "p1 supports c1; c2 underpins l1"
CIRCLE = "c1 supports c2; c2 supports c1"

# The links, then the statuses of claims 1, 2 and so on.
CASES = {
    "a finding": ("p1 supports c1", "supported"),
    "an evidenced objection": (OBJECTION, "contested supported"),
    "an argued undercut": (f"{CHAIN}; e2 undercuts l2", "supported tentative"),
    "a firm undercut": (f"{CHAIN}; p2 undercuts l2", "supported open"),
    "an undercut undone": (f"{CHAIN}; p2 undercuts l2; p3 undercuts l3", "supported supported"),
    "a sound premise": (f"{PREMISE}; p2 supports c2", "supported supported"),
    "a contested premise": (f"{PREMISE}; p2 supports c2; p3 rebuts c2", "tentative contested"),
    "a premise with no evidence": (PREMISE, "tentative open"),
    "a conclusion as its own premise": ("p1 supports c1; c1 underpins l1", "tentative"),
    "a copy escapes an undercut": ("p1 supports c1; p2 supports c1; p3 undercuts l1", "supported"),
    "a folded copy does not": ("p1 supports c1; p3 undercuts l1", "open"),
    "a rebuttal demotes what rests on it": (f"{CHAIN}; p2 rebuts c1", "contested tentative"),
    "unless that has other support": (
        f"{CHAIN}; p2 rebuts c1; p3 supports c2",
        "contested supported",
    ),
    "an assertion is no evidence": ("", "open"),
    "a bare objection does nothing": ("p1 supports c1; c2 rebuts c1", "supported open"),
    "an argument cannot settle": ("e1 supports c1", "tentative"),
    "an argument raises doubt": ("p1 supports c1; e2 rebuts c1", "contested"),
    "only a rebuttal": ("p1 rebuts c1", "opposed"),
    "rebuttal is directed": (f"{OBJECTION}; c1 rebuts c2", "contested contested"),
    "circular support": (CIRCLE, "open open"),
    "a circle with evidence": (f"p1 supports c1; {CIRCLE}", "supported supported"),
    "a circle that loses it": (f"p1 supports c1; {CIRCLE}; p2 undercuts l1", "open open"),
    "counts never decide": (
        "p1 supports c1; p2 supports c1; p3 supports c1; p4 rebuts c1",
        "contested",
    ),
    "a rebutted objection stands": (f"{OBJECTION}; p3 rebuts c2", "contested contested"),
    "a firmly undercut one does not": (f"{OBJECTION}; p3 undercuts l3", "supported supported"),
    "one undercut by argument does": (f"{OBJECTION}; e3 undercuts l3", "contested supported"),
    "one source on both sides": ("p1 supports c1; p1 rebuts c1", "contested"),
    "a qualification": ("p1 supports c1; p2 qualifies c1; p2 qualifies c2", "supported open"),
    "a claim undercuts its own support": ("p1 supports c1; c1 undercuts l1", "tentative"),
    "an absent target": ("p1 supports c1; p2 undercuts l9; c2 underpins l9", "supported open"),
}


def standings(result, arrows):
    claims = {("claim", id): result.claim(id) for id in range(6)}
    return claims | {("link", a.id): result.link(a.id) for a in arrows}


@pytest.mark.parametrize(("text", "statuses"), CASES.values(), ids=CASES)
def test_statuses(text, statuses):
    expected = dict(enumerate(statuses.split(), 1))
    result = evaluate(graph(text))
    assert {claim: result.status(claim) for claim in expected} == expected
    assert literal_statuses(graph(text), [1]) == expected


@pytest.mark.parametrize(
    ("forced", "status"), [(FIRM, "contested"), (LIVE, "contested"), (OUT, "supported")]
)
def test_forcing_an_objection(forced, status):
    result = evaluate(graph(f"{OBJECTION}; p3 rebuts c2"), fixed_claims={2: forced})
    assert (result.claim(2), result.status(1)) == (forced, status)


def test_agrees_with_the_literal_rules_in_any_order():
    for seed in range(1000):
        arrows = random_graph(seed)
        expected = literal_statuses(arrows, range(6))
        first = evaluate(arrows)
        assert {claim: first.status(claim) for claim in range(6)} == expected, seed
        undercut = {
            a.target_link for a in arrows if a.kind == "undercuts" and first.link(a.id).firm
        }
        assert first.defeated == undercut & {a.id for a in arrows}, seed
        random.Random(seed).shuffle(arrows)
        assert evaluate(iter(arrows)) == first, seed


def test_agrees_with_the_literal_rules_whatever_is_fixed():
    for seed in range(1000):
        arrows, rng = random_graph(seed), random.Random(-seed)
        claims = {c: rng.choice([FIRM, LIVE, OUT]) for c in range(6) if rng.random() < 0.1}
        links = {a.id: rng.choice([FIRM, LIVE, OUT]) for a in arrows if rng.random() < 0.1}
        fixed = {("claim", id): standing for id, standing in claims.items()}
        fixed |= {("link", id): standing for id, standing in links.items()}
        live, firm = literal_standing(arrows, range(6), fixed)
        found = standings(evaluate(arrows, claims, links), arrows)
        assert found == {node: (node in live, node in firm) for node in found}, seed


def target(link):
    return ("link", link.target_link) if link.target_claim is None else ("claim", link.target_claim)


def downstream(arrows, changed):
    reached, size = {("link", changed.id), target(changed)}, 0
    while len(reached) > size:
        size = len(reached)
        reached |= {("link", a.id) for a in arrows if ("claim", a.source_claim) in reached}
        reached |= {target(a) for a in arrows if ("link", a.id) in reached}
    return reached


@pytest.mark.parametrize("added", [True, False], ids=["added", "withdrawn"])
def test_evaluating_only_downstream_of_a_change_equals_a_fresh_evaluation(added):
    for seed in range(1000):
        changed, *rest = whole = random_graph(seed, claims=10, links=25)
        old, new = (rest, whole) if added else (whole, rest)
        stored, fresh = evaluate(old), evaluate(new)
        affected = downstream(whole, changed)
        part = [a for a in new if {("link", a.id), target(a)} & affected]
        result = evaluate(
            part,
            fixed_claims={c: stored.claim(c) for c in range(10) if ("claim", c) not in affected},
            fixed_links={a.id: stored.link(a.id) for a in part if ("link", a.id) not in affected},
        )
        for claim in range(10):
            source = result if ("claim", claim) in affected else stored
            assert source.status(claim) == fresh.status(claim), seed
        for link in new:
            source = result if ("link", link.id) in affected else stored
            assert source.link(link.id) == fresh.link(link.id), seed


@pytest.mark.parametrize(("depth", "status"), [(20_000, "supported"), (20_001, "open")])
def test_a_long_chain_of_undercuts(depth, status):
    arrows = [arrow(n + 1, "p1", "undercuts", n) for n in range(depth)]
    assert evaluate([arrow(0, "p1", "supports", 1), *arrows]).status(1) == status


def test_a_long_circle_falls_with_its_only_evidence():
    arrows = [arrow(n + 10, f"c{n}", "supports", (n + 1) % 20_000) for n in range(20_000)]
    assert evaluate(arrows + graph("p1 supports c0")).status(19_999) == "supported"
    assert evaluate(arrows + graph("p1 supports c0; p2 undercuts l1")).status(19_999) == "open"
