import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from claims.models import Claim, Debate
from tests.support.drafts import NAPS, QUESTION, naps, row, sketch, stock
from tests.support.library import run_jobs

DRAFTS = "/api/v1/drafts/"


def test_a_question_and_an_essay_become_an_outline(api, catalogue):
    stock(catalogue)
    for _ in range(2):
        body = {"question": QUESTION, "files": [SimpleUploadedFile("naps.md", NAPS.encode())]}
        started = api.post(DRAFTS, body, format="multipart")
        assert (started.status_code, started.json()["busy"]) == (202, True)
        run_jobs()
    draft = api.get(started["Location"]).json()
    [source] = draft["sources"]
    [position] = (claim for claim in draft["claims"] if claim["position"])
    assert (draft["busy"], source["drafted"], Debate.objects.count()) == (False, True, 1)
    assert position["quotes"][0]["paper"] == source["citekey"]
    assert len(position["alternatives"]) == 2
    assert {link["source"] for link in draft["links"]} | {position["id"]} == {
        claim["id"] for claim in draft["claims"]
    }

    api.post(f"{draft['url']}moves/", {"move": "accept-all"})
    accepted = api.get(draft["url"]).json()
    assert {claim["id"] for claim in accepted["claims"]} == {c.pk for c in Claim.objects.all()}
    assert accepted["unread"] == len(draft["claims"])


def test_a_move_is_an_action_that_can_be_undone(api):
    it = naps()
    address, before = f"{DRAFTS}{it.debate.slug}/", sketch(it.debate)
    key = row(it.debate, "A short").key
    options = api.get(f"{address}citations/", {"row": key}).json()["results"]
    body = {"move": "papers", "row": key, "citations": [options[2]["key"]]}
    assert api.post(f"{address}moves/", body).status_code == 200
    [claim] = (one for one in api.get(address).json()["claims"] if one["row"] == key)
    assert claim["cites"] == [it.night.citekey]
    dropped = api.post(f"{address}moves/", {"move": "drop", "row": key}).json()
    assert api.post(f"{address}moves/", {"move": "drop", "row": key}).status_code == 409
    assert api.post(f"/api/v1/actions/{dropped['action']}/undo/").status_code == 200
    assert sketch(it.debate) == before


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"move": "drop"}, "row"),
        ({"move": "accept-all", "text": "Naps."}, "text"),
        ({"move": "fly"}, "move"),
        ({"move": "add", "text": " "}, "text"),
    ],
)
def test_a_faulty_move_names_its_field(api, body, field):
    refused = api.post(f"{DRAFTS}{naps().debate.slug}/moves/", body)
    assert (refused.status_code, list(refused.json())) == (400, [field])


def test_the_annotated_bibliography_says_what_is_only_an_essays_word(api):
    it = naps()
    api.post(f"{DRAFTS}{it.debate.slug}/moves/", {"move": "accept-all"})
    reply = api.get("/api/v1/bibliography/", {"format": "annotated", "debate": it.debate.slug})
    assert "(cited by For naps, and not checked against the paper)" in reply.getvalue().decode()


def test_a_draft_needs_a_question_or_a_debate(api):
    assert "question" in api.post(DRAFTS, {"identifiers": ["2101.00001"]}).json()
    assert "debate" in api.post(DRAFTS, {"debate": "none"}).json()
