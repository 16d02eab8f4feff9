"""Lists as CSV. The routes come from the schema, so a new list is tried without being named."""

import csv
import io
import json

import pytest

from cruxmap.api import csv_output
from tests.support.argument import argue, post
from tests.support.library import make_paper


def table(response):
    assert (response.status_code, response["Content-Type"]) == (200, "text/csv; charset=utf-8")
    reader = csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode(), newline=""))
    return reader.fieldnames, list(reader)


def test_every_list_gives_all_its_rows_as_csv(api, get, bees, monkeypatch):
    monkeypatch.setattr(csv_output, "_CHUNK", 2)
    argue(api, "ants", bees.debate)
    decision = post(api, "decisions", text="Keep bees.", claims=[bees.claim])["id"]
    ids = {"claims": bees.claim, "links": bees.support, "decisions": decision}
    tried = set()
    for route, methods in get("schema/")["paths"].items():
        content = methods.get("get", {}).get("responses", {}).get("200", {}).get("content", {})
        shape = content.get("application/json", {}).get("schema", {})
        is_list = shape.get("type") == "array" or "/Paginated" in shape.get("$ref", "")
        if not is_list or "bibliography" in route:
            continue
        assert "text/csv" in content, route
        name = route.split("/")[3]
        url = route.format(id=ids.get(name), citekey=bees.essay, slug=bees.debate, batch=None)
        asked = {"text": "The bees count."} if "similar" in url else {}
        asked |= {"row": f"c{bees.claim}"} if name == "drafts" else {}
        listed = api.get(url, asked).json()
        listed = listed["results"] if isinstance(listed, dict) else listed
        header, rows = table(api.get(url, asked | {"format": "csv"}))
        assert table(api.get(url, asked, HTTP_ACCEPT="text/csv")) == (header, rows)
        assert header, url
        if "timeline" in url:
            listed = [year for position in listed for year in position["years"]]
        assert len(rows) == len(listed), url
        for row, record in zip(rows, listed, strict=True):
            for column, value in record.items():
                if isinstance(value, str | int):
                    assert row[column] == str(value), (url, column)
        tried.add(route.split("/")[-2])
    assert {"papers", "cruxes", "history", "changes", "timeline", "review"} <= tried


def test_cells_are_flat_and_never_formulas(api, bees):
    text = '=HYPERLINK("x"), said the café.'
    post(api, "claims", text=text)
    api.patch(f"/api/v1/papers/{bees.study}/", {"tags": ["sight", "number"]})
    _, claims = table(api.get("/api/v1/claims/?format=csv&page_size=1&ordering=-added"))
    assert [claim["text"] for claim in claims] == [f"'{text}", "The bees count."]
    _, [paper] = table(api.get(f"/api/v1/papers/?format=csv&position={bees.position}&side=for"))
    assert (set(paper["tags"].split("; ")), paper["sides.side"]) == ({"sight", "number"}, "for")
    assert json.loads(paper["sides"])[0]["path"][0]["id"] == bees.support
    header, [citation] = table(api.get("/api/v1/citations/?format=csv"))
    assert citation["paper.citekey"] == bees.study
    assert table(api.get("/api/v1/citations/?format=csv&state=pending")) == (header, [])


@pytest.mark.parametrize(
    ("route", "status", "name"),
    [
        ("claims/?colour=red", 400, "colour"),
        ("claims/?status=red", 400, "status"),
        ("claims/?page=2", 400, "page"),
        ("claims/?format=xlsx", 400, "format"),
        ("claims/?essay=nobody", 400, "essay"),
        ("links/?in_force=1", 400, "in_force"),
        ("debates/none/cruxes/", 404, "detail"),
    ],
)
def test_errors_stay_json(api, route, status, name):
    response = api.get(f"/api/v1/{route}", HTTP_ACCEPT="text/csv")
    assert (response.status_code, list(response.json())) == (status, [name])


@pytest.mark.parametrize(
    ("query", "accept", "kind"),
    [
        ("", "*/*", "application/json"),
        ("", "text/html,application/xml;q=0.9,*/*;q=0.8", "application/json"),
        ("", "text/csv;q=0.5, application/json", "application/json"),
        ("", "text/csv; charset=utf-8", "text/csv"),
        ("", "text/csv, */*;q=0.1", "text/csv"),
        ("?format=json", "text/csv", "application/json"),
    ],
)
def test_the_format_is_the_one_preferred(api, query, accept, kind):
    response = api.get(f"/api/v1/claims/{query}", HTTP_ACCEPT=accept)
    assert response["Content-Type"].partition(";")[0] == kind
    assert "Accept" in response["Vary"]


def test_filters_that_the_map_and_the_evidence_table_have(api, get, bees):
    def ids(route):
        return [row["id"] for row in get(route)["results"]]

    post(api, "claims", text="Nobody says this.")
    post(api, "attributions", claim=bees.claim, paper=bees.essay)
    post(api, "attributions", link=bees.support, paper=bees.essay)
    post(api, "links", kind="undercuts", source_paper=bees.study, target_link=bees.rebuttal)
    assert ids(f"claims/?essay={bees.essay}") == [bees.claim]
    assert ids(f"links/?essay={bees.essay}&kind=supports") == [bees.support]
    assert ids(f"links/?essay={bees.essay}&kind=undercuts") == []
    assert ids("links/?defeated=true") == [bees.rebuttal]
    doubt = post(api, "claims", text="This is withdrawn.")["id"]
    idle = post(api, "links", kind="rebuts", source_claim=doubt, target_claim=bees.claim)["id"]
    api.delete(f"/api/v1/claims/{doubt}/")
    assert ids("links/?in_force=false") == [idle]

    rival = post(api, "positions", debate=bees.debate, text="The bees estimate.")["claim"]
    post(api, "links", kind="supports", source_paper=bees.study, target_claim=rival)
    decisive = make_paper("Bees estimate").citekey
    post(api, "links", kind="supports", source_paper=decisive, target_claim=rival)
    for ties, paper in [("true", bees.study), ("false", decisive)]:
        rows = get(f"debates/{bees.debate}/evidence/?ties={ties}")["results"]
        assert [row["paper"] for row in rows] == [paper]
