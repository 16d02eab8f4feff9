from papers.models import Paper
from tests.support.argument import post


def test_sides_come_with_their_paths(get, bees):
    [paper] = get(f"papers/?position={bees.position}&side=against")["results"]
    assert paper["citekey"] == bees.essay
    [side] = paper["sides"]
    assert (side["side"], [step["id"] for step in side["path"]]) == ("against", [bees.rebuttal])
    assert get(f"papers/?position={bees.position}")["count"] == 2
    assert get(f"papers/?position={bees.position}&reader={bees.essay}")["results"] == [paper]
    assert get(f"papers/{bees.essay}/")["sides"] is None


def test_citations_both_ways(get, bees):
    [citation] = get(f"papers/{bees.essay}/citations/")["results"]
    assert (citation["state"], citation["paper"]["citekey"]) == ("resolved", bees.study)
    assert [m["citing"] for m in get(f"papers/{bees.study}/cited-by/")["results"]] == [bees.essay]


def test_a_citekey_can_hold_slashes(api, get, bees):
    Paper.objects.filter(citekey=bees.essay).update(citekey="dblp:conf/x.1")
    assert get("papers/dblp:conf/x.1/")["has_full_text"]
    assert "brightness" in get("papers/dblp:conf/x.1/text/")["text"]
    assert api.get(f"/api/v1/papers/{bees.study}/text/").status_code == 404


def test_a_retraction_moves_a_status(api, get, bees):
    api.patch(f"/api/v1/papers/{bees.study}/", {"retracted": True})
    assert get(f"claims/{bees.claim}/")["status"] == "opposed"


def test_the_bibliography_of_one_side(api, bees):
    response = api.get(f"/api/v1/bibliography/?format=bibtex&position={bees.position}&side=for")
    text = response.getvalue().decode()
    assert (text.count("@"), bees.study in text) == (1, True)


def test_fetching_queues_what_a_debate_lacks(api, get, bees):
    Paper.objects.get(citekey=bees.study).identifiers.create(scheme="arxiv", value="2001.00001")
    assert post(api, f"debates/{bees.debate}/fetch", 202) == {"queued": 1}
    assert get("jobs/?kind=look-up&state=waiting")["count"] == 1
