import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from cruxmap.claims.models import Claim, Link
from cruxmap.claims.services import links, withdrawal
from tests.support.library import make_claim, make_debate, make_paper


def opened(web, debate, query=""):
    response = web.get(reverse("debate-map", args=[debate.slug]) + query)
    assert response.status_code == 200
    return response.text


def tangle(claims, count):
    """A debate whose links are drawn at random, cycles and all."""
    debate, *positions = make_debate(f"{claims} claims?", *(f"{n} of {claims}" for n in range(5)))
    rng, every = random.Random(1), [position.claim for position in positions]
    text = "is one of many generated claims, each about as long as a real one would be"
    every += Claim.objects.bulk_create(Claim(text=f"{n} {text}") for n in range(5, claims))
    pairs = {(n, rng.randrange(n)) for n in range(5, claims)}
    while len(pairs) < count:
        pairs.add(tuple(rng.sample(range(claims), 2)))
    Link.objects.bulk_create(
        Link(source_claim=every[a], target_claim=every[b], kind=rng.choice(["supports", "rebuts"]))
        for a, b in sorted(pairs)
    )
    return debate


def test_an_empty_debate_says_what_to_do(web):
    assert "Add a position" in opened(web, make_debate("Do bees count?")[0])


def test_a_debate_without_positions_maps_its_sub_questions(web):
    [debate] = make_debate("Are bees clever?")
    make_debate("Do bees count?", "Bees count to four", parent=debate)
    assert "Bees count to four" in opened(web, debate)


def test_a_label_that_is_the_whole_claim_is_written_once(web):
    assert opened(web, make_debate("Do they?", "Bees count")[0]).count("Bees count") == 1


def test_a_card_has_its_link_status_and_papers_and_is_escaped(web, actor):
    debate, position = make_debate("Do bees count?", "<b>Bees</b> & wasps")
    for title, kind in [("Hives", "supports"), ("Combs", "supports"), ("Cues", "rebuts")]:
        links.connect(actor, make_paper(title), kind, position.claim)
    page = opened(web, debate)
    assert f'href="{reverse("claim", args=[position.claim_id])}"' in page
    assert ">Contested<" in page
    assert "Papers: 2 for, 1 against" in page
    assert "&lt;b&gt;Bees&lt;/b&gt; &amp; wasps" in page
    assert "<b>" not in page


def test_undercuts_of_undercuts_are_drawn_and_a_defeated_link_is_marked(web, actor):
    debate, position = make_debate("Do bees count?", "Bees count")
    link = links.connect(actor, make_claim("They pick four dots"), "supports", position.claim)
    doubt = links.connect(actor, make_claim("Area gives it away"), "undercuts", link)
    links.connect(actor, make_claim("Area was held equal"), "undercuts", doubt)
    links.connect(actor, make_claim("Dots are seen apart"), "underpins", link)
    links.connect(actor, make_paper("Cues"), "undercuts", link)
    assert ">1 doubt<" in opened(web, debate)
    page = opened(web, debate, f"?show=u{doubt.pk}.1")
    assert "Area was held equal" in page
    assert "tag supports defeated" in page
    assert ">×1<" in page


def test_a_focus_on_a_withdrawn_claim_falls_back_and_says_so(web, actor):
    debate, position = make_debate("Do bees count?", "Bees count")
    reason = make_claim("They pick four dots")
    links.connect(actor, reason, "supports", position.claim)
    assert "not part of this debate" not in opened(web, debate, f"?focus={reason.pk}")
    withdrawal.withdraw(actor, reason)
    page = opened(web, debate, f"?focus={reason.pk}")
    assert "not part of this debate" in page
    assert "four dots" not in page


@pytest.mark.parametrize(("claims", "count"), [(10, 20), (1000, 2500)])
def test_size_changes_neither_the_queries_nor_the_opening(web, claims, count):
    debate, (bare, _) = tangle(claims, count), make_debate("Do bees count?", "Yes")
    with CaptureQueriesContext(connection) as few:
        opened(web, bare)
    expected = len(few)
    with CaptureQueriesContext(connection) as many:
        page = opened(web, debate)
    assert len(many) == expected
    assert f"of {claims} claims" in page
    assert 5 < page.count('class="map-card') <= 15
