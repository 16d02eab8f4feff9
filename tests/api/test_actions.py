from claims.models import Claim, Debate
from tests.support.library import make_paper
from tests.support.suggestions import otters


def test_writes_are_listed_and_undone(api):
    slug = api.post("/api/v1/debates/", {"question": "Do owls hunt?"}).data["slug"]
    claim = api.post("/api/v1/claims/", {"text": "Owls hunt."}).data["id"]
    api.post("/api/v1/positions/", {"debate": slug, "claim": claim, "label": "Yes"})
    assert api.patch(f"/api/v1/claims/{claim}/", {"text": ""}).status_code == 400
    api.delete(f"/api/v1/papers/{make_paper('Ears').citekey}/")
    listed = api.get("/api/v1/actions/").data["results"]
    assert [(one["label"], one["debate"]) for one in listed] == [
        ("adding the position “Yes” on “Do owls hunt?”", slug),
        ("adding the claim “Owls hunt.”", None),
        ("adding the question “Do owls hunt?”", slug),
    ]
    assert api.post(f"/api/v1/actions/{listed[1]['id']}/undo/").status_code == 409
    for one in listed:
        assert api.post(f"/api/v1/actions/{one['id']}/undo/").data["undone_at"]
    assert not (Claim.objects.active())
    assert not (Debate.objects.active())
    assert api.get(f"/api/v1/actions/?debate={slug}").data["count"] == 2


def test_a_suggestion_is_placed_as_it_is_accepted(api):
    o = otters()
    address = f"/api/v1/suggestions/{o.tools.pk}/accept/"
    assert "under" in api.post(address, {"side": "rebuts"}).data
    claim = api.post(address, {"under": o.clever.pk, "side": "rebuts"}).data["claim"]
    assert list(o.clever.links_in.values_list("source_claim", "kind")) == [(claim, "rebuts")]
