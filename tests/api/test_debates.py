from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.argument import argue, post


def _import(api, data):
    body = {"file": SimpleUploadedFile("bees.json", data)}
    return api.post("/api/v1/debates/import/", body, format="multipart")


def test_a_map_holds_its_sub_questions_and_nothing_else(api, get, bees):
    ants, _ = argue(api, "ants", parent=bees.debate), argue(api, "crows")
    graph = get(f"debates/{bees.debate}/map/")
    assert [claim["id"] for claim in graph["claims"]] == [bees.claim, ants.claim]
    assert [len(graph[name]) for name in ("links", "papers", "positions")] == [4, 4, 2]
    assert graph["debates"][0]["positions"] == [
        {"id": bees.position, "label": "The bees count.", "claim": bees.claim}
    ]
    assert [get(f"debates/{q}")["count"] for q in ("", "?top_level=true")] == [3, 2]


def test_importing_an_export_doubles_nothing(api, get, bees):
    file = api.get(f"/api/v1/debates/{bees.debate}/export/").content
    assert b"follow brightness" in file
    assert (
        b"follow brightness"
        not in api.get(f"/api/v1/debates/{bees.debate}/export/?quotes=false").content
    )
    assert _import(api, file).json()["debates"] == [bees.debate]
    assert get("links/")["count"] == 2


def test_a_broken_file_is_named(api):
    response = _import(api, b"{")
    assert (response.status_code, "bees.json" in response.json()["detail"]) == (400, True)


def test_the_example_comes_and_goes(api, get):
    assert api.post("/api/v1/example/load/").status_code == 204
    [debate] = get("debates/?top_level=true")["results"]
    assert len(get(f"debates/{debate['slug']}/map/")["claims"]) >= 60
    assert api.post("/api/v1/example/remove/").status_code == 204
    assert get("debates/")["count"] == 0


def test_a_position_is_not_doubled(api, bees):
    assert post(api, "positions", 200, debate=bees.debate, claim=bees.claim)["id"] == bees.position
