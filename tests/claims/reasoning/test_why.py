import random

from claims.reasoning import explanations
from claims.reasoning.explanations import Flaw
from claims.reasoning.status import Standing, evaluate
from tests.support.arrows import random_graph


def explained():
    for seed in range(500):
        arrows = random_graph(seed)
        standing = evaluate(arrows)
        for claim in range(6):
            yield seed, arrows, standing, claim, explanations.of_claim(claim, arrows, standing)


def status_given(links, claim, standing):
    """With these links alone at the claim, each as it stands."""
    return evaluate(links, fixed_links={a.id: standing.link(a.id) for a in links}).status(claim)


def test_the_named_links_give_the_status_whichever_others_are_kept():
    for seed, arrows, standing, claim, found in explained():
        named = [ground.link for ground in (*found.supports, *found.objections)]
        others = [a for a in arrows if a.target_claim == claim and a not in named]
        for kept in ([], random.Random(seed).sample(others, len(others) // 2)):
            assert status_given(named + kept, claim, standing) == standing.status(claim), seed


def test_without_the_named_links_that_count_the_status_is_another():
    for seed, arrows, standing, claim, found in explained():
        for grounds in found:
            named = [g.link for g in grounds if standing.link(g.link.id).live]
            rest = [a for a in arrows if a.target_claim == claim and a not in named]
            if named:
                assert status_given(rest, claim, standing) != standing.status(claim), seed


def test_each_flaw_alone_accounts_for_its_link():
    met = set()
    for seed, _, standing, _, found in explained():
        for link, flaw, blamed in (*found.supports, *found.objections):
            met.add(flaw)
            # An undercut or a premise must spoil even a link whose source is beyond doubt.
            tried = link._replace(source_paper=0, source_claim=None, basis="finding")
            if blamed:
                alone = evaluate([tried, blamed], fixed_links={blamed.id: standing.link(blamed.id)})
            else:
                source = link.source_claim
                alone = evaluate([link], {} if source is None else {source: standing.claim(source)})
            out = flaw in (Flaw.DEFEATED, Flaw.CIRCULAR, Flaw.NO_EVIDENCE)
            expected = Standing(not out, flaw is None)
            assert alone.link(link.id) == standing.link(link.id) == expected, seed
    assert met == {None, *Flaw} - {Flaw.RETRACTED}
