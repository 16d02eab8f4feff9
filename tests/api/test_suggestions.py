import pytest

from tests.support.argument import post
from tests.support.suggestions import SEEN, otters


@pytest.fixture
def o(db):
    return otters()


@pytest.fixture
def objection(o):
    ends = {"source_paper": o.study.citekey, "target_claim": o.clever.pk}
    return {"method": "mine", "kind": "rebuts", "quote": "Otters are playful.", "score": 1, **ends}


def test_an_outside_program_offers_and_a_person_decides(api, get, o, objection):
    made = post(api, "suggestions", **objection)["id"]
    assert get("suggestions/")["results"][0]["id"] == made
    post(api, f"suggestions/{made}/reject", 200)
    assert post(api, "suggestions", 200, **objection)["state"] == "rejected"
    assert [row["id"] for row in get("suggestions/?state=rejected")["results"]] == [made]
    post(api, f"suggestions/{made}/accept", 409)
    post(api, f"suggestions/{made}/reopen", 200)
    link = post(api, f"suggestions/{made}/accept", 200)["link"]
    assert get(f"links/{link}/")["kind"] == "rebuts"
    post(api, "suggestions", 409, **objection | {"quote": SEEN})
    assert post(api, f"suggestions/{o.evidence.pk}/flip", 200)["kind"] == "rebuts"
    assert get(f"suggestions/?claim={o.clever.pk}")["count"] == 0


def test_a_bad_offer_names_its_field(api, o, objection):
    for change, field in [
        ({"quote": "Otters are not playful."}, "quote"),
        ({"method": "entailment"}, "method"),
        ({"text": "A claim."}, "text"),
        ({"kind": "claim"}, "source_paper"),
        ({"source_claim": o.clever.pk}, "source_paper"),
        ({"paper": o.essay.citekey}, "quote"),
    ]:
        assert list(post(api, "suggestions", 400, **objection | change)) == [field]
