from django.test import Client

from cruxmap.accounts import tokens
from cruxmap.accounts.models import Token
from tests.support.argument import post
from tests.support.people import holding, is_in


def test_a_token_is_shown_once_and_works_until_it_is_revoked(signed_in):
    viewer = signed_in("viewer")
    made = viewer.post("/account/", {"do": "token", "name": "Notebook"})
    secret = made.context["secret"]
    assert secret in made.text
    assert "no-store" in made["Cache-Control"]
    assert not Token.objects.get().last_used_at
    [listed] = holding(secret).get("/api/v1/tokens/").json()["results"]
    assert listed["last_used_at"]
    assert secret not in f"{viewer.get('/account/').text} {listed} {list(Token.objects.values())}"
    browser = Client()
    browser.post("/sign-in/", {"token": secret})
    assert is_in(browser)
    viewer.post("/account/", {"do": "revoke", "id": listed["id"]})
    assert (is_in(holding(secret)), is_in(browser), is_in(viewer)) == (False, False, True)


def test_nobody_sees_or_revokes_anothers_token(api, signed_in):
    made, admin = post(api, "tokens", name="Mine"), signed_in("admin")
    assert admin.get("/api/v1/tokens/").json()["count"] == 0
    assert admin.delete(f"/api/v1/tokens/{made['id']}/").status_code == 404
    assert admin.post("/account/", {"do": "revoke", "id": made["id"]}).status_code == 404
    assert is_in(holding(made["token"]))
    assert api.delete(f"/api/v1/tokens/{made['id']}/").status_code == 204
    assert not is_in(holding(made["token"]))


def test_a_read_only_token_cannot_start_a_session(api, client):
    secret = post(api, "tokens", name="Reader", read_only=True)["token"]
    for path in ("/", "/api/v1/docs/"):
        assert "read-only" in client.get(f"{path}?token={secret}").text
    assert "read-only" in client.post("/sign-in/", {"token": secret}).text
    assert not is_in(client)


def test_a_session_outlasts_the_sign_in_link_that_began_it(client, db):
    client.get(f"/?token={tokens.issue_for_sign_in(tokens.owner())}")
    tokens.issue_for_sign_in(tokens.owner())
    assert is_in(client)


def test_a_token_cannot_take_the_sign_in_links_name(api):
    assert list(post(api, "tokens", 400, name="Sign-in link")) == ["name"]
