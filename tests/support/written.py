"""A graph in the notation of arrows.py, recorded in the library through the services."""

from types import SimpleNamespace

from claims.services import debates, links
from tests.support.arrows import graph
from tests.support.library import OWNER, make_claim, make_paper


def record(text, positions=(1,)):
    """Claim n reads "Claim n.", and paper n is "Roy 200n". Each is found here by its number."""
    arrows = graph(text)
    numbers = {*positions, *(n for a in arrows for n in (a.source_claim, a.target_claim) if n)}
    claims = {n: make_claim(f"Claim {n}.") for n in sorted(numbers)}
    sources = sorted({a.source_paper for a in arrows if a.source_paper})
    papers = {n: make_paper(f"Study {n}", year=2000 + n) for n in sources}
    made = {}
    for a in arrows:
        source = papers[a.source_paper] if a.source_paper else claims[a.source_claim]
        target = claims[a.target_claim] if a.target_claim else made[a.target_link]
        made[a.id] = links.connect(OWNER, source, a.kind, target, basis=a.basis)
    debate = debates.create(OWNER, "Which is it?")
    answers = {n: debates.add_position(OWNER, debate, claims[n], f"Answer {n}") for n in positions}
    for row in (*claims.values(), *made.values()):
        row.refresh_from_db()
    return SimpleNamespace(
        debate=debate, positions=answers, claims=claims, papers=papers, links=made
    )
