"""Everything that visitors must not see holds the word SECRET."""

import re
from types import SimpleNamespace
from urllib.parse import urldefrag, urljoin

import lxml.html
import pytest
from django.test import Client

from claims.models import Debate
from claims.services import (
    claims,
    debates,
    decisions,
    definitions,
    links,
    publications,
    tagging,
    withdrawal,
)
from corpus.models import Citation
from corpus.services import passages
from cruxcore.history.log import Actor
from papers.services import editing, library
from tests.support.addresses import addresses, body, routes
from tests.support.library import OWNER, add_file, make_claim, make_debate, make_paper

USER = Actor("SECRET-name")
LONG = "Naps helped recall " + "in one more trial " * 20 + "but SECRET."


@pytest.fixture
def sleep(db):
    parent, above = make_debate("SECRET parent?", "SECRET above.")
    debate, yes, no = make_debate("Does sleep help?", "It helps.", "It does not.", parent=parent)
    child, nap = make_debate("Do naps count?", "Naps count.", parent=debate)
    _, other = make_debate("SECRET elsewhere?", "SECRET answer.")
    gone, _ = make_debate("SECRET withdrawn question?", "SECRET orphan.", parent=debate)
    withdrawal.withdraw(USER, gone, "SECRET reason")

    text = f"# On naps\n\nSECRET text. {LONG} SECRET use. {'More SECRET text. ' * 200}"
    essay = add_file("SECRET-file.md", text).paper
    draft = add_file("draft.md", "# My SECRET draft\n\nSECRET words are not ready.").paper
    library.change(USER, draft, {"library_only": True})
    Citation.objects.create(citing=draft, paper=make_paper("SECRET reading"))
    study = make_paper("A study", abstract=LONG, note="SECRET", URL="file:///SECRET.pdf")
    editing.edit(USER, study, tags=["SECRET"])
    retracted, dropped = make_paper("A retracted study", "Al Bo"), make_paper("SECRET dropped")

    reason = claims.create(USER, "Recall improves.", debate=debate)
    quote = passages.quote(USER, essay, LONG)
    step = tagging.tag(USER, reason, "supports", yes.claim, note="An open note")
    tagging.tag(USER, make_claim("That is only rest."), "undercuts", step)
    tagging.tag(USER, make_claim("Lists are learnt faster."), "supports", reason)
    tagging.tag(USER, study, "supports", reason)
    tagging.tag(USER, dropped, "supports", reason, note="SECRET")
    editing.withdraw(USER, dropped)
    tagging.tag(USER, essay, "rebuts", reason, passage=quote)
    unready = passages.quote(USER, draft, "SECRET words")
    tagging.tag(USER, draft, "supports", nap.claim, passage=unready)
    lost = tagging.tag(USER, retracted, "supports", no.claim)
    tagging.tag(USER, make_claim("SECRET doubt."), "undercuts", lost)
    editing.edit(USER, retracted, retracted=True)
    tagging.attribute(USER, yes.claim, essay, passage=quote)
    tagging.attribute(USER, yes.claim, USER.name)
    decisions.create(USER, "SECRET decision.", claims=[reason])
    definitions.create(USER, "nap", "SECRET sense")
    tagging.tag(USER, mistake := make_claim("SECRET mistake."), "rebuts", reason)
    withdrawal.withdraw(USER, mistake)
    withdrawal.withdraw(USER, tagging.tag(USER, study, "rebuts", no.claim, note="SECRET"))

    used = passages.quote(USER, essay, "SECRET use")
    tagging.tag(USER, essay, "supports", other.claim, passage=used)
    tagging.attribute(USER, other.claim, essay, passage=used)
    for source in (reason, study, yes.claim):
        for target in (other.claim, above.claim):
            tagging.tag(USER, source, "supports", target, note="SECRET note")
    debates.add_position(USER, other.debate, reason, "SECRET label")
    publications.publish(USER, debate)
    return SimpleNamespace(**locals())


def is_published(reply):
    return reply.wsgi_request.resolver_match is None


def crawl(client, start):
    """Every page that links lead to. None may be refused, or offer a way to write."""
    waiting, pages = [start], {}
    while waiting:
        if (address := waiting.pop()) in pages:
            continue
        reply = client.get(address)
        assert reply.status_code == 200, address
        pages[address] = reply.text
        if "html" in reply["Content-Type"] and is_published(reply):
            page = lxml.html.fromstring(reply.text)
            assert not page.xpath("//form | //*[@hx-get]"), address
            found = (urldefrag(urljoin(address, href)).url for href in page.xpath("//a/@href"))
            waiting += [one for one in found if one.startswith("/")]
    return pages


def refusal(reply, address=""):
    """Without what differs from one request to the next, or only repeats the request."""
    text = re.sub(r'name="(csrfmiddlewaretoken|next)" value="[^"]*"', "", reply.text)
    return reply.status_code, text.replace(address, "")


def test_a_visitor_reads_the_debate_and_nothing_else(sleep, client):
    pages = crawl(client, f"/debates/{sleep.debate.slug}/")
    assert not [address for address, text in pages.items() if "secret" in text.lower()]
    assert {
        f"/debates/{sleep.debate.slug}/map/?focus={sleep.reason.pk}",
        f"/debates/{sleep.child.slug}/cruxes/",
        f"/debates/{sleep.debate.slug}/works.bib",
        f"/links/{sleep.lost.pk}/",
    } <= pages.keys()
    assert "Naps helped recall" in pages[f"/claims/{sleep.reason.pk}/"]
    assert f"/sign-in/?next=/claims/{sleep.reason.pk}/" in pages
    assert "An open note" in pages[f"/links/{sleep.step.pk}/"]

    closed = refusal(client.get("/claims/999999/"), "/claims/999999/")
    assert closed[0] == 403
    for address in (one for route in routes() for one in addresses(route)):
        if address in pages:
            continue
        reply = client.get(address, headers={"HX-Request": "true"})
        assert b"SECRET" not in body(reply), address
        if re.match("/(debates|claims|links|positions|papers?|read|documents)/", address):
            assert refusal(reply, address if len(address) > 1 else "") == closed, address
    for address in pages.keys() - {"/"}:
        if is_published(client.head(address)):
            assert client.post(address).status_code == 403


def test_no_parameter_shows_more_or_fails(sleep, client):
    hidden, slug = sleep.other.claim_id, sleep.debate.slug
    ignored = {"reader": f"user:{USER.name}", "paper": sleep.study.citekey, "claim": hidden}
    ignored |= {"find": hidden, "find_text": "SECRET", "q": "SECRET", "until": 1, "cites": 1}
    numbers = ("focus", "page", "links", "assertions", "stands")
    for address in (
        *(f"/debates/{slug}/{page}" for page in ("", "map/", "cruxes/", "papers/", "works/")),
        f"/claims/{sleep.reason.pk}/",
        f"/positions/{sleep.yes.pk}/",
        f"/papers/{sleep.essay.citekey}/",
    ):
        plain = client.get(address).text
        assert client.get(address, ignored, headers={"HX-Request": "true"}).text == plain
        for value in ("x", "-1", "0", "\0", "²", "9" * 5000):
            assert client.get(address, dict.fromkeys(numbers, value)).text == plain
        absent = client.get(address, dict.fromkeys(numbers, 10**17))
        assert absent.status_code == 200
        assert client.get(address, dict.fromkeys(numbers, hidden)).text == absent.text


@pytest.mark.parametrize("close", [withdrawal.withdraw, publications.take_down])
def test_closing_a_debate_takes_effect_at_once(sleep, client, close):
    pages = [f"/debates/{sleep.child.slug}/", f"/claims/{sleep.reason.pk}/"]
    assert "no-cache" in client.get(pages[0])["Cache-Control"]
    assert [client.get(page).status_code for page in pages] == [200, 200]
    close(OWNER, sleep.debate)
    assert [client.get(page).status_code for page in pages] == [403, 403]


def test_a_claim_in_two_public_debates_has_a_page_in_each(sleep, client):
    publications.publish(OWNER, sleep.other.debate)
    address = f"/claims/{sleep.reason.pk}/"
    first = crawl(client, f"/debates/{sleep.debate.slug}/")
    assert "Does sleep help?" in first[address]
    pages = crawl(client, f"/debates/{sleep.other.debate.slug}/")
    assert "SECRET elsewhere?" in pages[f"{address}?in={sleep.other.debate_id}"]
    assert not [page for page, text in pages.items() if re.search("SECRET (parent|above)", text)]
    publications.take_down(OWNER, sleep.debate)
    assert "Does sleep help?" not in client.get(address).text


def test_a_member_gets_the_whole_page(sleep, web):
    assert "SECRET decision." in web.get(f"/claims/{sleep.reason.pk}/").text


def test_the_admin_is_told_what_would_be_shown(sleep, web):
    publications.take_down(OWNER, sleep.debate)
    page = web.get(f"/debates/{sleep.debate.slug}/public/").text
    for words in ("Do naps count?", "My SECRET draft", "2 private debates", "SECRET elsewhere?"):
        assert words in page


def test_quotes_do_not_add_up_to_the_text(actor):
    sentences = [f"Finding {n:03} holds {'so ' * 27}." for n in range(100)]
    paper = add_file("long.md", f"# Findings\n\n{' '.join(sentences)}").paper
    for number in range(2):
        debate, position = make_debate(f"Question {number}?", f"Answer {number}.")
        quoted = [passages.quote(actor, paper, words) for words in sentences[number::2]]
        links.connect(actor, paper, "supports", position.claim, passages=quoted)
        publications.publish(actor, debate)
    pages = {}
    for debate in Debate.objects.all():
        pages |= crawl(Client(), f"/debates/{debate.slug}/")
    assert len(set(re.findall(r"Finding \d+ holds", "".join(pages.values())))) == 20


def test_a_visit_does_not_read_the_whole_debate_again(sleep, client, django_assert_max_num_queries):
    with django_assert_max_num_queries(3):
        assert client.get(f"/links/{sleep.step.pk}/").status_code == 200
