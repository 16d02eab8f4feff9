import pytest

from claims.models import Claim
from tests.support.argument import post

EDITS = [
    ("papers", "study", "title"),
    ("debates", "debate", "question"),
    ("positions", "position", "label"),
    ("claims", "claim", "text"),
    ("links", "support", "note"),
]


@pytest.mark.parametrize(("route", "key", "field"), EDITS)
def test_an_edit_from_an_old_copy_is_refused(api, get, bees, route, key, field):
    url = f"{route}/{getattr(bees, key)}/"
    version = get(url)["version"]
    assert api.patch(f"/api/v1/{url}", {field: "One", "version": version}).json()[field] == "One"
    assert api.patch(f"/api/v1/{url}", {field: "Two", "version": version}).status_code == 409
    assert get(url)[field] == "One"
    assert api.patch(f"/api/v1/{url}", {field: "Two"}).json()[field] == "Two"


@pytest.mark.parametrize(
    ("route", "key"), [e[:2] for e in EDITS] + [("attributions", "attribution")]
)
def test_withdrawing_and_restoring(api, get, bees, route, key):
    url, count = f"{route}/{getattr(bees, key)}", get(f"{route}/")["count"]
    assert api.delete(f"/api/v1/{url}/?reason=Mistake").status_code == 204
    assert get(f"{route}/")["count"] == count - 1
    assert get(f"{route}/?withdrawn=true")["count"] == count
    record = get(f"{url}/")
    assert record["withdrawn_at"]
    events = get(f"events/?object_type={route[:-1]}&object_id={record['id']}&action=withdrawn")
    assert [(e["actor"], e["reason"]) for e in events["results"]] == [("owner", "Mistake")]
    assert post(api, f"{url}/restore", 200)["withdrawn_at"] is None
    assert get(f"{route}/")["count"] == count


def test_the_history_cannot_be_written(api, get, bees):
    event = get("events/")["results"][0]
    assert api.delete(f"/api/v1/events/{event['id']}/").status_code == 405
    assert api.post("/api/v1/events/", {}).status_code == 405


def test_pages(get):
    Claim.objects.bulk_create(Claim(text=str(n)) for n in range(1001))
    first = get("claims/")
    assert (first["count"], len(first["results"]), first["previous"]) == (1001, 100, None)
    assert first["next"].endswith("claims/?page=2")
    assert [claim["text"] for claim in get("claims/?page_size=5000&page=2")["results"]] == ["1000"]
