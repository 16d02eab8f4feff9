import re
import uuid

import pytest
from django.core.management import call_command

from cruxmap.accounts import tokens


def test_every_route_refuses_a_signed_out_caller(client, get, bees):
    routes = [
        re.sub("{.*}", "1", route.replace("{batch}", str(uuid.uuid4())))
        for route in get("schema/")["paths"]
    ]
    assert len(routes) > 30
    routes += ["/api/", "/api/v2/x", "/api/v1/", "/api/v1/schema/", "/api/v1/papers", "/api/v1/x/"]
    for route in routes:
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"):
            response = client.generic(method, f"{route}?format=x", headers={"Accept": "text/html"})
            assert response.status_code == 401, (method, route)
            assert "cruxmap token" in response.json()["detail"]


def test_a_wrong_token_is_told_how_to_get_one(client, db):
    response = client.get("/api/v1/papers/", headers={"Authorization": "Token wrong"})
    assert response.status_code == 401
    assert "cruxmap token" in response.json()["detail"]


def test_a_session_cannot_write_without_its_csrf_token(web):
    web.handler.enforce_csrf_checks = True
    assert web.get("/api/v1/claims/").status_code == 200
    assert web.post("/api/v1/claims/", {"text": "Bees count."}).status_code == 403


def test_the_docs_page_signs_a_browser_in(client, db):
    for address in ("/api/v1/docs/", "/api/v1/docs/?script=", "/api/v1/docs/?token=wrong"):
        assert "Sign in to this library" in client.get(address).text
    token = tokens.issue(tokens.owner(), "tests")
    page = client.get(f"/api/v1/docs/?token={token}", follow=True).text
    scripts = re.findall("<script[^>]*>", page)
    assert scripts
    assert all('src="/' in script for script in scripts)
    assert "SwaggerUIBundle" in client.get("/api/v1/docs/?script=").text


def test_the_root_lists_routes_that_answer(api, get):
    routes = get("")
    assert {"papers", "links", "bibliography", "schema"} <= set(routes)
    assert {api.get(url).status_code for url in routes.values()} == {200}


@pytest.mark.parametrize(
    "route",
    ["x/", "claims/7/", "claims/x/", f"links/{10**30}/", "papers/a%00b/", "debates/x/map/"],
)
def test_what_is_not_there_is_a_json_404(api, route):
    response = api.get(f"/api/v1/{route}")
    assert response.status_code == 404
    assert response.json()["detail"]


def test_the_schema_is_valid_and_made_without_warnings(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yml")
    assert "name: position" in (tmp_path / "schema.yml").read_text()
