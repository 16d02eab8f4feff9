import pytest
from django.urls import reverse

from claims.services import tagging, withdrawal
from tests.support.library import make_debate, make_paper


@pytest.fixture
def records(actor):
    debate, yes = make_debate("Do naps help?", "Naps help.")
    link = tagging.tag(actor, make_paper("Naps at noon"), "supports", yes.claim)
    said = link.attributions.get()
    return {
        "debate": debate,
        "position": yes,
        "claim": yes.claim,
        "link": link,
        "attribution": said,
    }


@pytest.mark.parametrize("kind", ["debate", "position", "claim", "link", "attribution"])
def test_undo_is_offered_straight_after(web, records, kind):
    record = records[kind]
    withdraw, restore = (reverse(name, args=[kind, record.pk]) for name in ("withdraw", "restore"))
    assert web.get(withdraw).status_code == 405
    html = web.post(withdraw, {"next": "/"}, follow=True).text
    assert 'aria-label="Undo withdrawing the ' in html
    if kind != "attribution":
        own_page = reverse(kind, args=[getattr(record, "slug", record.pk)])
        assert ">Restore</button>" in web.get(own_page).text
    record.refresh_from_db()
    assert record.withdrawn_at
    web.post(restore)
    record.refresh_from_db()
    assert not record.withdrawn_at


def test_a_link_made_again_is_not_restored(web, actor, records):
    link = records["link"]
    withdrawal.withdraw(actor, link)
    tagging.tag(actor, link.source, link.kind, link.target)
    assert "made again" in web.post(reverse("restore", args=["link", link.pk]), follow=True).text


@pytest.mark.parametrize("address", ["//elsewhere.invalid/", "https://elsewhere.invalid/", "home"])
def test_the_next_page_is_always_ours(web, records, address):
    withdraw = reverse("withdraw", args=["link", records["link"].pk])
    assert web.post(withdraw, {"next": address}).url == "/"


def test_an_unknown_kind_is_not_found(web):
    assert web.post(reverse("withdraw", args=["user", 1])).status_code == 404
