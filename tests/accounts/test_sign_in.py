import pytest
import requests
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from cruxmap.accounts import tokens
from cruxmap.accounts.models import Token
from tests.support.network import free_port
from tests.support.people import holding, is_in


@pytest.mark.parametrize("path", ["/", "/papers/", "/export/", "/no/such/page", "/?token=wrong"])
def test_a_signed_out_visitor_is_told_how_to_sign_in(client, db, path):
    response = client.get(path)
    assert response.status_code == 403
    assert "cruxmap serve" in response.text


def test_static_files_need_no_sign_in(client):
    assert client.get("/static/css/base.css").status_code == 200


def test_the_link_signs_in_and_then_leaves_the_address_bar(client, db):
    secret = tokens.issue_for_sign_in(tokens.owner())
    assert client.get(f"/papers/?q=owl&token={secret}").url == "/papers/?q=owl"
    assert client.get("/papers/").status_code == 200
    assert secret not in str(list(Token.objects.values()))


def test_a_new_link_ends_the_last_but_not_api_tokens(db):
    owner = tokens.owner()
    api_token, first = tokens.issue(owner, "notebook"), tokens.issue_for_sign_in(owner)
    second = tokens.issue_for_sign_in(owner)
    assert [bool(tokens.find(t)) for t in (api_token, first, second)] == [True, False, True]


def test_another_hosts_name_is_refused(web):
    assert web.get("/", headers={"host": "elsewhere.example"}).status_code == 400


def test_signing_in_clears_away_expired_sessions(client, db):
    Session.objects.create(session_key="old", expire_date=timezone.now())
    client.get(f"/?token={tokens.issue_for_sign_in(tokens.owner())}")
    assert [session.pk for session in Session.objects.all()] == [client.session.session_key]


def test_a_servers_link_starts_one_session_and_is_no_api_token(client, db):
    secret = tokens.issue_for_sign_in(tokens.owner(), single_use=True)
    assert not is_in(holding(secret))
    assert client.get(f"/?token={secret}").url == client.get(f"/?token={secret}").url == "/"
    assert is_in(client)
    assert "only once" in Client().get(f"/?token={secret}").text
    assert Client().post("/sign-in/", {"token": secret}).status_code == 403


@pytest.mark.parametrize(
    ("setting", "reusable"),
    [("", True), ("CRUXMAP_URL", False), ("CRUXMAP_ALLOWED_HOSTS", False)],
)
@pytest.mark.one_database
def test_serve_prints_a_reusable_link_only_on_ones_own_computer(installation, setting, reusable):
    base = f"http://127.0.0.1:{free_port()}"
    installation.environment |= {setting: base} if setting else {}
    installation.run("example", "remove")
    server = installation.start("serve", "--port", base.rpartition(":")[2], "--no-browser")
    link = server.stdout.readline().strip()
    headers = {"Authorization": f"Token {link.partition('=')[2]}"}
    assert requests.get(f"{base}/api/v1/me/", headers=headers, timeout=60).ok == reusable
    assert [requests.Session().get(link, timeout=60).ok for _ in range(2)] == [True, reusable]
