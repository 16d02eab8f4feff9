"""No page, list or tagging makes more queries in a larger library."""

from types import SimpleNamespace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from claims.models import Claim, Link
from claims.queries import graph_cache
from claims.services import debates, tagging
from corpus.services import passages
from papers.models import Paper
from tests.support.argument import argue, post
from tests.support.library import OWNER, add_file, make_claim, make_debate, make_paper


@pytest.fixture
def library(api):
    """`grow` adds one more of everything that the pages about the bees show."""
    bees = argue(api)
    answer, step = Claim.objects.get(pk=bees.claim), Link.objects.get(pk=bees.support)
    debate = answer.positions.get().debate
    essay = add_file("notes.txt", " ".join(f"Remark {n} is made here." for n in range(9))).paper
    document, study = essay.documents.get(), Paper.objects.get(citekey=bees.study)

    def grow(n):
        other = argue(api, f"ants {n}", parent=bees.debate)
        reason, doubt = Claim.objects.get(pk=other.claim), make_claim(f"Doubt {n}.")
        paper, quote = make_paper(f"Study {n}"), passages.quote(OWNER, essay, f"Remark {n}")
        debates.add_position(OWNER, debate, reason)
        make_debate(f"Apart {n}?", f"Apart {n}.")
        for kind in ("supports", "rebuts", "qualifies"):
            link = tagging.tag(OWNER, reason, kind, answer)
            tagging.tag(OWNER, doubt, "undercuts", link)
        tagging.tag(OWNER, reason, "underpins", step)
        tagging.tag(OWNER, answer, "underpins", link)
        tagging.tag(OWNER, paper, "supports", answer)
        tagging.tag(OWNER, essay, "supports", reason, passage=quote)
        tagging.tag(OWNER, essay, "undercuts", link, passage=quote)
        tagging.attribute(OWNER, reason, essay, passage=quote)
        tagging.attribute(OWNER, answer, paper)
        for cited in (paper, study):
            essay.citations.create(document=document, paper=cited, state="resolved", sentence=n)
        post(
            api,
            "sources",
            202,
            text=f"These words wait. They are note {n}. It says little.",
        )
        post(api, "decisions", text=f"Act {n}.", claims=[answer.pk])
        post(api, "tokens", name=f"Token {n}")

    grow(0)
    return SimpleNamespace(bees=bees, essay=essay, document=document, grow=grow)


def queries(ask):
    with CaptureQueriesContext(connection) as made:
        response = ask()
        assert response.status_code == 200
        response.getvalue()
    return len(made)


def test_pages_and_lists(web, api, library):
    bees = library.bees
    lists = [url for name, url in api.get("/api/v1/").json().items() if name != "docs"]
    lists += [f"/api/v1/{name}/?page_size=1&page=2" for name in ("papers", "claims", "links")]
    lists += [f"/api/v1/papers/?position={bees.position}", f"/api/v1/debates/{bees.debate}/map/"]
    pages = ["/", "/papers/", f"/debates/{bees.debate}/", f"/claims/{bees.claim}/"]
    pages += [f"/positions/{bees.position}/", f"/positions/{bees.position}/?reader=user:owner"]
    pages += [f"/papers/{bees.study}/", f"/links/{bees.support}/"]
    pages += [f"/{page}/{library.essay.citekey}/" for page in ("papers", "read")]

    def counts():
        """In a process that has just started, and then again."""
        found = {}
        for client, address in [(api, url) for url in lists] + [(web, url) for url in pages]:
            graph_cache._kept.clear()
            found[address] = [queries(lambda: client.get(address)) for _ in range(2)]  # noqa: B023
        return found

    counts()
    small = counts()
    for n in range(1, 4):
        library.grow(n)
    assert counts() == small


def test_tagging_and_the_debate_page_after_it(web, library):
    def counts(n):
        reason = make_claim(f"Unproven {n}.")
        tagging.tag(OWNER, reason, "supports", Claim.objects.get(pk=library.bees.claim))
        page = f"/debates/{library.bees.debate}/"
        web.get(page)
        form = {"document": library.document.pk, "start": n, "end": n + 30}
        form |= {"claim": reason.pk, "kind": "supports"}
        tagged = queries(lambda: web.post(f"/paper/tag/{library.essay.citekey}/", form))
        return tagged, queries(lambda: web.get(page))

    small = counts(0)
    for n in range(1, 4):
        library.grow(n)
    assert counts(1) == small
