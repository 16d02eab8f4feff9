import re

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from claims.services import links, tagging
from tests.support.library import make_claim, make_debate, make_paper


@pytest.fixture
def position(actor):
    _, yes = make_debate("Do naps help?", "Naps help.")
    objection = make_claim("Nappers wake groggy.")
    tagging.tag(actor, make_paper("Naps at noon"), "supports", yes.claim)
    grogginess = links.connect(actor, make_paper("Sleep inertia"), "supports", objection)
    step = links.connect(actor, objection, "rebuts", yes.claim)
    links.connect(actor, make_paper("It soon passes"), "undercuts", step, basis="argument")
    essay = make_paper("Against naps", kind="essay")
    for link in (grogginess, step):
        tagging.attribute(actor, link, essay)
    return yes


def side(response, name):
    html = re.search(f'<section id="{name}">.*?</section>', response.text, re.S)[0]
    return " ".join(strip_tags(html).split())


@pytest.mark.parametrize(
    ("name", "title", "path"),
    [
        ("for", "Naps at noon", "Its finding supports this position."),
        ("against", "Sleep inertia", "supports Nappers wake groggy. Supported which rebuts this"),
        ("defends", "It soon passes", "casts doubt on the step from Nappers wake groggy. which"),
    ],
)
def test_each_side_has_its_papers_paths_and_bibtex(web, position, name, title, path):
    response = web.get(reverse("debate-papers", args=[position.debate.slug]))
    assert title in side(response, name)
    assert path in side(response, name)
    address = re.search(f'href="([^"]*side={name})"', response.text)[1].replace("&amp;", "&")
    bibtex = web.get(address).getvalue().decode()
    assert len(re.findall("^@", bibtex, re.M)) == 1
    assert title.split()[-1] in bibtex


def test_a_reader_keeps_only_their_own_links(web, position):
    address = reverse("position", args=[position.pk])
    readers = {name: key for key, name in web.get(address).context["readers"].items()}
    for name, counts in {"Against naps": (0, 1), "owner": (1, 0), "Everyone": (1, 1)}.items():
        sides = web.get(address, {"reader": readers[name]}).context["sides"]
        assert (sides["for"]["count"], sides["against"]["count"]) == counts
    assert "everyone’s reading is shown" in web.get(address, {"reader": "no\0body"}).text


def test_a_debate_without_positions_says_so(web):
    [debate] = make_debate("Do naps help?")
    assert "no positions" in web.get(reverse("debate-papers", args=[debate.slug])).text


def test_a_long_side_is_paged(web, actor, position):
    for n in range(21):
        tagging.tag(actor, make_paper(f"Trial {n}."), "supports", position.claim)
    address = reverse("position", args=[position.pk])
    assert "2 more on the next page" in side(web.get(address), "for")
    assert re.findall(r"Trial \d+", side(web.get(address, {"page": 2}), "for")) == [
        "Trial 19",
        "Trial 20",
    ]
