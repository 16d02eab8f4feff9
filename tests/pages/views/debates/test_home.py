from django.urls import reverse

from claims.models import Claim, Debate, Link, Position
from claims.services import example
from tests.support.library import make_debate


def test_an_empty_library_says_what_to_do(web):
    html = web.get("/").text
    for name in ("add", "debate-new", "debate-import", "example-load"):
        assert f'"{reverse(name)}"' in html


def test_debates_are_paged_newest_first(web):
    for n in range(11):
        make_debate(f"Question {n}?", f"Answer {n}.")
    first, second = web.get("/").text, web.get("/?page=2").text
    assert "Answer 10." in first
    assert "Question 0?" not in first
    assert "Question 0?" in second


def test_the_example_is_loaded_read_and_removed(web):
    home = web.post(reverse("example-load"), follow=True).text
    assert "Model-labelled" in home
    assert "Remove the example" in home
    addresses = [reverse("debate", args=[debate.slug]) for debate in Debate.objects.all()]
    addresses += [
        reverse("position", args=[Position.objects.first().pk]),
        reverse("claim", args=[Claim.objects.first().pk]),
        reverse("link", args=[Link.objects.exclude(target_link=None).first().pk]),
    ]
    assert {web.get(address).status_code for address in addresses} == {200}
    assert "Load the example" in web.post(reverse("example-remove"), follow=True).text
    assert example.debate() is None
