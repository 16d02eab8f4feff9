"""These walk the schema, so a new route, filter or field is tried without being listed here."""

import json
import re

import pytest

ODD_VALUES = ["a\0b", "\ud800", 10**30, -1, 1e308, True, None, "", [], [["\ud800"]], {"a": 1}]


def _operations(get, records):
    schema = get("schema/")
    for route, methods in schema["paths"].items():
        url = re.sub(r"{\w+}", str(records.get(route.split("/")[3])), route)
        for method, operation in methods.items():
            body = operation.get("requestBody", {}).get("content", {}).get("application/json")
            name = body["schema"]["$ref"].rpartition("/")[2] if body else None
            fields = schema["components"]["schemas"][name]["properties"] if name else {}
            yield method, url, operation, fields


def test_no_parameter_breaks_a_route_or_is_ignored(api, get, records):
    for method, url, operation, _ in _operations(get, records):
        assert list(api.generic(method, f"{url}?colour=red").json()) == ["colour"], url
        for name in [p["name"] for p in operation.get("parameters", []) if p["in"] == "query"]:
            assert list(api.generic(method, f"{url}?{name}=%00").json()) == [name]
            for value in ("%ED%A0%80", 10**30, -(10**30), "1e999", ""):
                assert api.generic(method, f"{url}?{name}={value}").status_code < 500


def test_no_body_breaks_a_route(api, get, bees, records):
    sound = {
        "/api/v1/claims/": {"text": "Bees dance."},
        "/api/v1/definitions/": {"term": "dance", "sense": "To waggle."},
        "/api/v1/debates/": {"question": "Do bees dance?"},
        "/api/v1/positions/": {"debate": bees.debate, "claim": bees.claim},
        "/api/v1/attributions/": {"claim": bees.claim, "paper": bees.essay},
        "/api/v1/suggestions/": {
            "method": "skimmer",
            "kind": "rebuts",
            "source_paper": bees.study,
            "target_claim": bees.claim,
            "quote": "We saw",
        },
        "/api/v1/links/": {
            "kind": "qualifies",
            "source_paper": bees.study,
            "target_claim": bees.claim,
        },
    }
    for method, url, _, fields in _operations(get, records):
        if method == "get" or url.endswith("/import/"):
            continue
        for raw in ("[]", "null", "7", "{", "[" * 100_000, '{"\\ud800": 1}', b"\xff"):
            assert api.generic(method, url, raw, "application/json").status_code == 400, (url, raw)
        for name in fields:
            for value in ODD_VALUES:
                body = json.dumps(sound.get(url, {}) | {name: value})
                assert api.generic(method, url, body, "application/json").status_code < 500


@pytest.mark.parametrize(
    ("route", "name"),
    [
        ("papers/?side=for", "side"),
        ("papers/?position=999999", "position"),
        ("papers/?position=", "position"),
        ("papers/?cited_by=nobody", "cited_by"),
        ("papers/?has_full_text=maybe", "has_full_text"),
        ("claims/?status=true", "status"),
        ("claims/?status=open&status=opposed", "status"),
        ("claims/?debate=none", "debate"),
        ("claims/?withdrawn=yes", "withdrawn"),
        ("claims/?page_size=0", "page_size"),
        ("links/?source_paper=nobody", "source_paper"),
        ("events/?batch=1", "batch"),
        ("bibliography/?format=docx", "format"),
        ("bibliography/?side=for", "side"),
    ],
)
def test_a_bad_filter_is_named(api, route, name):
    response = api.get(f"/api/v1/{route}")
    assert (response.status_code, list(response.json())) == (400, [name])


@pytest.mark.parametrize(
    ("body", "name"),
    [({}, "text"), ({"text": 5}, "text"), ({"text": "A.", "status": "supported"}, "status")],
)
def test_a_bad_field_is_named(api, get, body, name):
    response = api.post("/api/v1/claims/", body)
    assert (response.status_code, list(response.json())) == (400, [name])
    assert get("claims/")["count"] == 0
