import pytest

from tests.support.argument import post


def test_links_move_a_status(api, get, bees):
    assert get(f"claims/{bees.claim}/")["status"] == "contested"
    assert get(f"links/{bees.rebuttal}/")["basis"] == "argument"
    post(api, "links", kind="undercuts", source_paper=bees.study, target_link=bees.rebuttal)
    assert get(f"links/{bees.rebuttal}/")["defeated"]
    assert get(f"claims/?status=supported&debate={bees.debate}&q=bee")["count"] == 1
    assert get("claims/?status=contested")["count"] == 0


def test_a_link_made_again_gains_the_quote(api, bees):
    ends = {"kind": "supports", "source_paper": bees.study, "target_claim": bees.claim}
    link = post(api, "links", 200, **ends, quote="we saw BEES")
    assert link["id"] == bees.support
    assert [p["quote"] for p in link["passages"]] == ["choose the larger group", "We saw bees"]
    assert [said["user"] for said in link["attributions"]] == ["owner"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"quote": "never written"}, "quote"),
        ({"kind": "undercuts"}, "target_link"),
        ({"source_paper": None}, "source_paper"),
        ({"source_paper": "nobody"}, "source_paper"),
        ({"target_claim": 999999}, "target_claim"),
        ({"basis": "hunch"}, "basis"),
    ],
)
def test_a_refused_link_leaves_nothing(api, get, bees, change, field):
    before = [get(f"{route}/")["count"] for route in ("events", "passages", "links")]
    body = {"kind": "qualifies", "source_paper": bees.study, "target_claim": bees.claim}
    assert list(post(api, "links", 400, **body | {"quote": "We saw"} | change)) == [field]
    assert [get(f"{route}/")["count"] for route in ("events", "passages", "links")] == before


def test_filters(get, bees):
    for query in ("kind=rebuts", f"source_paper={bees.essay}", "basis=argument"):
        assert [link["id"] for link in get(f"links/?{query}")["results"]] == [bees.rebuttal]
    [passage] = get(f"passages/?link={bees.rebuttal}")["results"]
    text = get(f"papers/{bees.essay}/text/")["text"]
    assert text[passage["start"] : passage["end"]] == passage["quote"] == "follow brightness"


def test_an_attribution_changes_no_status(api, get, bees):
    claim = post(api, "claims", text="Brightness guides bees.")["id"]
    body = {"claim": claim, "paper": bees.essay, "quote": "only follow"}
    said = post(api, "attributions", **body)
    assert (said["stance"], said["passage"]["quote"]) == ("asserts", "only follow")
    assert post(api, "attributions", 200, **body) == said
    assert get(f"claims/{claim}/")["status"] == "open"
