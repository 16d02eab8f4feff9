from xml.etree import ElementTree

import pytest

from tests.support.argument import post


def test_an_objection_is_answered_once_and_a_refusal_leaves_nothing(api, get, bees):
    route, body = f"links/{bees.rebuttal}/answer", {"text": "Brightness was held equal."}
    assert list(post(api, route, 400, how="wrong", **body)) == ["how"]
    assert get("claims/")["count"] == 1
    link = post(api, route, how="does-not-follow", **body)
    assert (link["kind"], link["target_link"]) == ("undercuts", bees.rebuttal)
    again = post(api, route, 200, how="does-not-follow", claim=link["source_claim"])
    assert again["id"] == link["id"]


def test_the_picture_shows_the_view_asked_for(api, bees):
    deep = bees.claim
    for text in ("Near", "Far"):
        claim = post(api, "claims", text=text)["id"]
        post(api, "links", kind="supports", source_claim=claim, target_claim=deep)
        deep = claim
    for query, expected in [
        ("", {"Near"}),
        (f"find={deep}", {"Near", "Far"}),
        ("kind=rebuts", set()),
    ]:
        response = api.get(f"/api/v1/debates/{bees.debate}/map.svg/?{query}")
        assert response["Content-Type"].startswith("image/svg+xml")
        assert (
            set(ElementTree.fromstring(response.content).itertext()) & {"Near", "Far"} == expected
        )


@pytest.mark.parametrize("query", ["focus=999", "essay=nobody", "show=r1", "status=true"])
def test_a_bad_view_is_named(api, bees, query):
    response = api.get(f"/api/v1/debates/{bees.debate}/map.svg/?{query}")
    assert (response.status_code, list(response.json())) == (400, [query.split("=")[0]])
