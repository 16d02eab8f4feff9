import pytest

from claims.models import Claim, Debate, Link
from papers.models import Paper
from papers.services import privacy
from tests.claims.formats.test_importing import bring
from tests.support.debate_files import small_file
from tests.support.library import make_paper

LINK = "the link by which roy2020tea supports “Tea keeps you awake.”"
PASSAGE = {"quote": "Tea delayed sleep."}


def edited(part, **changes):
    first, *rest = small_file()[part]
    return {part: [first | changes, *rest]}


@pytest.mark.parametrize(
    ("change", "note"),
    [
        (
            edited("debates", positions=[{"label": "Surely", "claim": "c1"}]),
            "For the position “Yes”, this library keeps its label: “Yes”. The file has “Surely”.",
        ),
        (edited("debates", note="Mine."), "keeps its note: “A test.”. The file has “Mine.”"),
        (edited("debates", question="Is tea so bad?"), "The file has “Is tea so bad?”"),
        (edited("claims", text="Tea keeps some awake."), "The file has “Tea keeps some awake.”"),
        (edited("claims", attributions=[]), "library: that notes asserts “Tea keeps you awake.”"),
        (edited("links", basis="argument"), f"For {LINK}, this library keeps its basis"),
        (edited("links", kind="rebuts"), f"left standing in this library: {LINK}"),
        (
            edited("links", withdrawn=True),
            f"Withdrawn in the file, but left standing in this library: {LINK}",
        ),
        (edited("links", passages=[]), "the quote “Tea delayed sleep.”"),
        (edited("links", passages=[PASSAGE | {"page": 3}]), "keeps its page: nothing"),
        (
            edited("papers", csl={"title": "Tea"}),
            "the paper roy2020tea, this library keeps its title",
        ),
        (edited("papers", kind="essay"), "keeps its kind: “research”"),
    ],
)
def test_each_difference_is_told_and_nothing_is_doubled(actor, change, note):
    bring(actor)
    [told] = bring(actor, **change).notes
    assert note in told
    assert [table.objects.count() for table in (Claim, Debate, Paper)] == [1, 1, 2]


def test_what_the_library_never_had_is_added(actor):
    bring(actor)
    link = edited("links", note="Forty nurses.", passages=[PASSAGE | {"comment": "Table 2."}])
    assert not bring(actor, **link, **edited("claims", scope="At night.")).notes
    row = Link.objects.get()
    added = row.note, row.passages.get().comment, row.target_claim.scope
    assert added == ("Forty nurses.", "Table 2.", "At night.")


@pytest.mark.parametrize("flag", ["library_only", "private"])
@pytest.mark.parametrize("withdrawn", [False, True])
def test_privacy_sticks(actor, flag, withdrawn):
    paper = make_paper("Tea", doi="10.1234/tea")
    bring(actor, **edited("papers", withdrawn=withdrawn, **{flag: True}))
    assert privacy.is_private(paper)
    bring(actor, **edited("papers", library_only=False, private=False))
    paper.refresh_from_db()
    assert (paper.private, paper.library_only) == (True, flag == "library_only" or None)


def test_a_new_paper_arrives_private(actor):
    bring(actor, **edited("papers", private=True, library_only=False))
    assert privacy.is_private(Paper.objects.get(citekey="roy2020tea"))
