import logging
from datetime import timedelta

import pytest
import requests
from django.db.models import F
from django.test import Client

from cruxcore.history.models import Event
from cruxmap.accounts import throttle, tokens
from cruxmap.accounts.models import Attempt, User
from tests.support.people import ANOTHER, PASSWORD, chosen, is_in, sign_in


@pytest.fixture
def editor(signed_in):
    return signed_in("editor")


def test_a_member_signs_in_where_they_were_going_and_out_again(editor, caplog):
    caplog.set_level(logging.INFO, "cruxmap")
    assert 'name="next" value="/papers/?q=owl"' in Client().get("/papers/?q=owl").text
    response = sign_in("Editor", next="/papers/?q=owl")
    assert response.url == "/papers/?q=owl"
    assert is_in(response.client)
    response.client.post("/sign-out/")
    assert not is_in(response.client)
    assert "'editor' signed in with a password from 192.0.2.1" in caplog.text


@pytest.mark.parametrize("onward", ["https://else.example/", "//else.example", "/\\else.example"])
def test_signing_in_never_leads_to_another_site(editor, onward):
    assert sign_in("editor", next=onward).url == "/"


def test_a_refusal_does_not_say_who_is_a_member_and_keeps_no_secret(editor, caplog):
    tries = [("editor", ANOTHER), (PASSWORD, PASSWORD), ("owner", "!"), ("a\0b", "\0")]
    for name, password in tries:
        response = sign_in(name, password)
        assert response.status_code == 403
        assert "do not match" in response.text
    kept = caplog.text + str(list(Attempt.objects.values()))
    assert "Wrong password for 'editor'" in kept
    assert PASSWORD not in kept
    assert ANOTHER not in kept


def test_the_form_needs_its_csrf_token(editor):
    browser = Client(enforce_csrf_checks=True)
    fields = {"name": "editor", "password": PASSWORD}
    assert browser.post("/sign-in/", fields).status_code == 403
    fields["csrfmiddlewaretoken"] = str(browser.get("/papers/").context["csrf_token"])
    assert browser.post("/sign-in/", fields).status_code == 302


@pytest.mark.parametrize("name", ["editor", "nobody"])
def test_wrong_passwords_stop_an_address_for_a_while(editor, name):
    statuses = [sign_in(name, ANOTHER).status_code for _ in range(7)]
    assert statuses == [403] * 5 + [429] * 2
    refused = sign_in(name.upper())
    assert refused.status_code == 429
    assert 0 < int(refused["Retry-After"]) <= 900
    assert is_in(sign_in("editor", address="192.0.2.2").client)
    assert Attempt.objects.filter(succeeded=False).count() == 5
    Attempt.objects.update(at=F("at") - timedelta(minutes=15))
    assert sign_in(name).status_code == (302 if name == "editor" else 403)


def test_guessing_from_many_addresses_is_stopped_but_leaves_the_member_a_way_in(editor):
    sign_in("editor")
    for number in range(throttle.FOR_ACCOUNT):
        assert sign_in("editor", ANOTHER, f"198.51.100.{number}").status_code == 403
    assert sign_in("editor", address="203.0.113.1").status_code == 429
    assert is_in(sign_in("editor").client)


def test_one_network_cannot_try_many_names(editor):
    for number in range(throttle.FOR_ADDRESS):
        assert sign_in(f"n{number}", address=f"2001:db8::{number}").status_code == 403
    assert sign_in("editor", address="2001:db8::ffff").status_code == 429
    assert sign_in("editor", address="2001:db8:1::1").status_code == 302


def test_wrong_tokens_are_throttled_and_the_right_link_still_works(client, db):
    for _ in range(throttle.TOKENS_FOR_ADDRESS):
        assert client.post("/sign-in/", {"token": "wrong"}).status_code == 403
    for path in ("/", "/api/v1/docs/"):
        refused = client.get(f"{path}?token=wrong")
        assert (refused.status_code, "Retry-After" in refused) == (429, True)
    client.get(f"/?token={tokens.issue_for_sign_in(tokens.owner())}")
    assert is_in(client)


def test_changing_a_password_needs_the_old_one_and_ends_other_sessions(editor):
    elsewhere = sign_in("editor").client
    for fields, cause in [
        (chosen(current="guess"), "not your current password"),
        (chosen("short", current=PASSWORD), "too short"),
        (chosen("password123", current=PASSWORD), "too common"),
        (chosen(current=PASSWORD) | {"again": "other"}, "differ"),
    ]:
        refused = editor.post("/account/", {"do": "password", **fields})
        assert (refused.status_code, cause in refused.text) == (400, True)
    assert is_in(elsewhere)
    editor.post("/account/", chosen(do="password", current=PASSWORD, name="renamed"))
    assert (is_in(editor), is_in(elsewhere)) == (True, False)
    assert [sign_in("editor", one).status_code for one in (PASSWORD, ANOTHER)] == [403, 302]


def test_the_current_password_cannot_be_guessed_from_a_session(editor):
    fields = chosen(do="password", current="guess")
    assert [editor.post("/account/", fields).status_code for _ in range(6)] == [400] * 5 + [429]


def test_the_owner_takes_a_name_and_the_history_keeps_the_old_one(web, editor, settings):
    settings.URL = "http://testserver"
    link = tokens.issue_for_sign_in(tokens.owner())
    web.post("/api/v1/claims/", {"text": "Bees count."})
    assert "taken" in web.post("/account/", chosen(do="password", name="EDITOR")).text
    assert not tokens.owner().has_usable_password()
    web.post("/account/", chosen(do="password", name="keeper"))
    web.post("/api/v1/claims/", {"text": "Wasps count."})
    assert [event.actor for event in Event.objects.order_by("id")] == ["owner", "keeper"]
    assert (tokens.owner().username, tokens.owner().former_name) == ("keeper", "owner")
    assert User.objects.count() == 2
    assert is_in(sign_in("keeper", ANOTHER).client)
    assert not tokens.find(link)


def test_the_count_of_wrong_passwords_outlasts_a_killed_server(installation):
    def tries(count):
        server, base, _ = installation.serve()
        browser = requests.Session()
        browser.get(f"{base}/sign-in/", timeout=60)
        [csrf] = browser.cookies.values()
        fields = {"name": "owner", "password": ANOTHER, "csrfmiddlewaretoken": csrf}
        replies = [browser.post(f"{base}/sign-in/", fields, timeout=60) for _ in range(count)]
        installation.kill(server)
        return [reply.status_code for reply in replies]

    assert tries(throttle.FOR_ACCOUNT_AT_ADDRESS - 1) == [403] * 4
    assert tries(2) == [403, 429]
