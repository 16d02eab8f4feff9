import logging
import re
from argparse import Namespace

import pytest
from django.test import Client
from django.utils import timezone

from cruxcore.errors import Conflict, CruxmapError
from cruxmap.accounts import invitations, tokens
from cruxmap.accounts.models import Invitation, User
from cruxmap.cli import people
from tests.support.argument import post
from tests.support.people import ANOTHER, PASSWORD, chosen, holding, is_in, sign_in


def _link(text):
    return re.search(r"/join/\?key=\w+", text)[0]


def test_an_invitation_lets_one_person_join_with_its_role(web, caplog):
    caplog.set_level(logging.INFO, "cruxmap")
    link = _link(web.post("/people/", {"do": "invite", "role": "viewer", "note": "Guest"}).text)
    guest = Client()
    assert "Join as viewer" in guest.get(link).text
    assert link not in web.get("/people/").text
    stored = str(list(Invitation.objects.values()))
    assert guest.post(link, chosen(name="guest", role="admin")).status_code == 302
    assert guest.get("/api/v1/me/").json()["role"] == "viewer"
    assert Client().post(link, chosen(name="second")).status_code == 404
    assert link.partition("=")[2] not in stored + caplog.text


@pytest.mark.parametrize("name", ["Owner", "ＥＤＩＴＯＲ", "two words", "<b>", "a\0", "", "x" * 41])
def test_a_refused_name_leaves_the_link_usable(api, signed_in, name):
    signed_in("editor")
    link = _link(post(api, "invitations", role="editor")["link"])
    assert list(Client().post(link, chosen(name=name)).context["form"].errors) == ["name"]
    assert Client().post(link, chosen(name="guest")).status_code == 302


def test_a_link_opened_twice_at_once_makes_one_member(db):
    secret = invitations.invite(tokens.owner(), "editor")[1]
    first, second = invitations.find(secret), invitations.find(secret)
    invitations.accept(first, PASSWORD, "first")
    with pytest.raises(Conflict):
        invitations.accept(second, PASSWORD, "second")


def test_a_link_ends_when_revoked_expired_or_its_admin_steps_down(api, web, signed_in):
    admin = signed_in("admin")
    by_api, by_page, expired = (post(api, "invitations", role="admin") for _ in range(3))
    theirs = admin.post("/api/v1/invitations/", {"role": "admin"}).json()
    links = [_link(one["link"]) for one in (by_api, by_page, expired, theirs)]
    assert {Client().get(link).status_code for link in links} == {200}
    api.delete(f"/api/v1/invitations/{by_api['id']}/")
    web.post("/people/", {"do": "revoke", "id": by_page["id"]})
    Invitation.objects.filter(pk=expired["id"]).update(expires_at=timezone.now())
    api.patch(f"/api/v1/users/{admin.user.pk}/", {"role": "editor"})
    assert {Client().get(link).status_code for link in links} == {404}
    assert api.get("/api/v1/invitations/").json()["count"] == 0


def test_a_password_link_replaces_the_last_and_ends_sessions(api, web, signed_in):
    editor = signed_in("editor")
    first = _link(post(api, f"users/{editor.user.pk}/reset-password")["link"])
    second = _link(web.post("/people/", {"do": "reset", "id": editor.user.pk}).text)
    assert is_in(editor)
    assert [Client().post(link, chosen()).status_code for link in (first, second)] == [404, 302]
    assert not is_in(editor)
    assert is_in(sign_in("editor", ANOTHER).client)


def test_the_commands_print_only_a_link_or_a_token(db, settings, capsys):
    settings.URL = "https://lab.example"
    people.invite(Namespace(role="admin"))
    people.reset_password(Namespace(name="owner"))
    people.token(Namespace(read_only=True))
    invite, reset, token = capsys.readouterr().out.splitlines()
    assert invite.startswith("https://lab.example/join/?key=")
    Client().post(_link(invite), chosen(name="second"))
    Client().post(_link(reset), chosen())
    assert User.objects.get(username="second").is_admin
    assert is_in(sign_in("owner", ANOTHER).client)
    assert holding(token).get("/api/v1/me/").json()["read_only"]
    with pytest.raises(CruxmapError, match="The members are: owner, second"):
        people.reset_password(Namespace(name="third"))
