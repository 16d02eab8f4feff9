"""Small argument graphs for tests, written out or drawn at random."""

import random

from claims.reasoning.graph import Arrow, Kind


def arrow(id, source, kind, target):
    """A source is p1 (paper 1's finding), e1 (its argument) or c1 (claim 1)."""
    number, on_link = int(source[1:]), Kind(kind).points_at_link
    basis = {"p": "finding", "e": "argument", "c": ""}[source[0]]
    paper, claim = (number, None) if basis else (None, number)
    return Arrow(id, kind, paper, claim, *((None, target) if on_link else (target, None)), basis)


def graph(text):
    """Read "p1 supports c1; e2 undercuts l1". Links are numbered from 1, in order."""
    rows = [row.split() for row in text.split(";") if row.strip()]
    return [arrow(n, s, kind, int(t[1:])) for n, (s, kind, t) in enumerate(rows, 1)]


def random_graph(seed, claims=6, links=18):
    """Links of every kind, with cycles, and some that point at a link that is not there."""
    rng = random.Random(seed)
    claims, links = rng.randint(2, claims), rng.randint(1, links)
    weights = [rng.uniform(3, 8), rng.uniform(0, 4), 0.3, rng.uniform(0, 4), rng.uniform(0, 1.5)]
    arrows = []
    for id in range(links):
        [kind] = rng.choices(list(Kind), weights)
        source, target = rng.sample(range(claims), 2)
        if kind.points_at_link:
            target = rng.randrange(links + 1)
        arrows.append(arrow(id, f"{rng.choice('pppecccc')}{source}", kind.value, target))
    return arrows
