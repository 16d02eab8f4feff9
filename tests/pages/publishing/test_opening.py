import json

import pytest
from django.test import Client

from cruxmap.accounts.models import User
from cruxmap.claims.exchange import formats, importing
from cruxmap.claims.models import Debate
from cruxmap.claims.services import debates, withdrawal
from cruxmap.errors import Invalid, Unreadable
from cruxmap.history.log import events_of
from tests.support.library import OWNER, make_debate


@pytest.fixture
def debate(db):
    return make_debate("Why?", "Because.")[0]


def is_open(debate):
    return Client().get(f"/debates/{debate.slug}/").status_code == 200


def test_the_switch_on_the_page(debate, web, settings):
    settings.URL = "https://lab.example"
    assert 'href="/debates/why/public/"' in web.get("/debates/why/").text
    assert not is_open(debate)
    page = web.post("/debates/why/public/", {"public": "true"}, follow=True).text
    assert ">https://lab.example/debates/why/<" in page
    assert is_open(debate)
    assert 'href="/debates/why/"' in Client().get("/").text
    claim = f"/claims/{debate.positions.get().claim_id}/"
    assert ">Public<" in web.get(claim).text
    web.post("/debates/why/public/", {"public": "false"})
    assert not is_open(debate)
    assert ">Public<" not in web.get(claim).text
    assert "Why?" not in Client().get("/").text
    told = [(event.action, event.before) for event in events_of(debate)][1:]
    assert told == [("published", {"public": False}), ("unpublished", {"public": True})]
    for address in ("/debates/why/changes/?since=2000-01-01", "/api/v1/debates/why/changes/"):
        assert web.get(address).status_code == 200


def test_the_switch_in_the_api(debate, api):
    [child] = make_debate("How?", parent=debate)
    assert api.post("/api/v1/debates/why/publish/").json()["public"] is True
    rows = api.get("/api/v1/debates/").json()["results"]
    assert {(row["public"], row["public_through"]) for row in rows} == {
        (True, "why"),
        (False, "why"),
    }
    refused = api.post("/api/v1/debates/how/unpublish/")
    assert (refused.status_code, "part of “Why?”" in refused.text) == (400, True)
    assert is_open(child)
    assert api.post("/api/v1/debates/why/unpublish/").json()["public_through"] is None
    assert not is_open(child)


def test_an_editor_cannot_use_it(debate, client):
    client.force_login(User.objects.create(username="ed", role=User.Role.EDITOR))
    assert "/public/" not in client.get("/debates/why/").text
    assert client.post("/debates/why/public/", {"public": "true"}).status_code == 403
    assert client.post("/api/v1/debates/why/publish/").status_code == 403
    assert (
        client.patch("/api/v1/debates/why/", {"public": True}, "application/json").status_code
        == 400
    )
    client.post("/debates/why/edit/", {"question": "Why so?", "version": 1, "public": "true"})
    assert list(Debate.objects.values_list("question", "public")) == [("Why so?", False)]


def test_a_private_debate_cannot_be_moved_into_view(debate):
    [middle], [private] = make_debate("How?", parent=debate), make_debate("Who?")
    [low] = make_debate("When?", parent=middle)
    debates.set_public(OWNER, debate, True)
    debates.edit(OWNER, low, parent=debate)
    debates.edit(OWNER, low, parent=middle)
    withdrawal.withdraw(OWNER, middle)
    assert not is_open(low)
    for parent in (debate, low):
        with pytest.raises(Invalid, match="make a private debate public"):
            debates.edit(OWNER, private, parent=parent)


@pytest.mark.parametrize("name", ["json", "argdown", "aif"])
def test_a_file_does_not_carry_the_switch(debate, name):
    debates.set_public(OWNER, debate, True)
    text = formats.export(debate, name).text
    assert "public" not in text
    copy = text.replace(debate.uid, "another").replace("Why?", "What?")
    [imported] = importing.import_file(OWNER, copy.encode(), "copy").debates
    assert (imported == debate, is_open(imported)) == (False, False)


def test_a_file_cannot_ask_for_it(debate):
    file = json.loads(formats.export(debate, "json").text)
    file["debates"][0] |= {"id": "another", "question": "What?", "public": True}
    with pytest.raises(Unreadable, match="public"):
        importing.import_file(OWNER, json.dumps(file).encode(), "copy.json")
