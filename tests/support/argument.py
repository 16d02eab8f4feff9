"""A small debate with one record of every kind, made through the API."""

from types import SimpleNamespace

from papers.services import merging
from tests.support.library import OWNER, add_file, make_paper


def post(api, route, status=201, **body):
    response = api.post(f"/api/v1/{route}/", body)
    assert response.status_code == status, response.content
    return response.json()


def argue(api, topic="bees", parent=None):
    """A study supports the answer, and an essay's objection rebuts it."""
    study = make_paper(f"Counting {topic}", abstract=f"We saw {topic} choose the larger group.")
    essay = add_file(f"{topic}.txt", f"The {topic} may only follow brightness.\n").paper
    essay.citations.create(document=essay.documents.get(), paper=study, state="resolved")
    debate = post(api, "debates", question=f"Can {topic} count?", parent=parent)
    position = post(api, "positions", debate=debate["slug"], text=f"The {topic} count.")
    claim = position["claim"]
    support, rebuttal = (
        post(api, "links", kind=kind, source_paper=paper.citekey, target_claim=claim, quote=quote)
        for kind, paper, quote in [
            ("supports", study, "choose the larger group"),
            ("rebuts", essay, "follow brightness"),
        ]
    )
    twin = make_paper(f"Counting {topic} again")
    merge = merging.pair(OWNER, study, twin, "Alike")
    suggestion = post(
        api,
        "suggestions",
        method="skimmer",
        kind="claim",
        paper=essay.citekey,
        text=f"The {topic} follow light.",
        quote="may only follow",
        cites=study.citekey,
    )
    return SimpleNamespace(
        suggestion=suggestion["id"],
        merge=merge.pk,
        definition=post(api, "definitions", term="count", sense=f"To tally {topic}.")["id"],
        study=study.citekey,
        essay=essay.citekey,
        debate=debate["slug"],
        position=position["id"],
        claim=claim,
        support=support["id"],
        rebuttal=rebuttal["id"],
        attribution=support["attributions"][0]["id"],
    )
