import pytest

from cruxmap.claims.models import Attribution, Claim, Link, Position
from cruxmap.claims.record.histories import History
from cruxmap.claims.services import links
from cruxmap.claims.suggestions import deciding, waiting
from cruxmap.claims.suggestions.offering import offer_claim
from cruxmap.corpus.models import Passage
from cruxmap.errors import Conflict, Invalid
from tests.support.library import make_debate, status
from tests.support.suggestions import HABIT, SEEN, TOOLS, otters


@pytest.fixture
def o(db):
    return otters()


def said(paper):
    rows = Attribution.objects.active().filter(paper=paper)
    return [(a.claim or a.link, a.stance, a.passage.quote) for a in rows]


@pytest.mark.parametrize(
    ("checked", "basis", "standing"),
    [(False, "argument", "tentative"), (True, "finding", "supported")],
)
def test_an_essays_word_is_a_finding_only_once_checked(o, actor, checked, basis, standing):
    deciding.accept(actor, o.tools, text="Otters wield tools.", checked=checked)
    claim, link = o.tools.claim, o.tools.link
    assert (claim.text, link.source, link.basis) == ("Otters wield tools.", o.study, basis)
    assert said(o.essay) == [(claim, "asserts", TOOLS), (link, "asserts", TOOLS)]
    assert status(claim) == standing


def test_a_reported_view_is_not_the_essays(o, actor):
    deciding.accept(actor, o.tools, speaker="other")
    assert (said(o.essay), o.tools.link.basis) == ([], "argument")


def test_a_concession_is_recorded_as_one(o, actor):
    granted = offer_claim("skimmer", o.essay, "It goes.", "So it goes.", concedes=True, score=1)
    deciding.accept(actor, granted)
    assert said(o.essay) == [(granted.claim, "concedes", "So it goes.")]


def test_a_papers_finding_becomes_its_link(o, actor):
    finding = offer_claim("skimmer", o.study, "Otters crack shells.", SEEN, score=1)
    deciding.accept(actor, finding)
    assert (finding.link.basis, finding.link.passages.get().quote) == ("finding", SEEN)


def test_flipped_evidence_rebuts_and_the_history_names_method_and_person(o, actor):
    deciding.flip(o.evidence)
    deciding.accept(actor, o.evidence)
    assert status(o.clever) == "opposed"
    told = next(ln.sentence for ln in History(o.clever)[:9] if ln.event.object_type == "link")
    assert told.startswith(actor.name)
    assert told.endswith("accepting a suggestion by the program “weigher”.")
    with pytest.raises(Conflict, match="already accepted"):
        deciding.reject(actor, o.evidence)


def test_a_draft_becomes_a_map_and_is_undone_in_reverse(o, actor):
    (debate,) = make_debate("Do otters use tools?")
    with pytest.raises(Invalid, match="claims that this link joins"):
        deciding.accept(actor, o.joining)
    deciding.accept(actor, o.tools, debate=debate)
    deciding.accept(actor, o.habit)
    deciding.accept(actor, o.joining)
    link = o.joining.link
    assert (link.source, link.target) == (o.habit.claim, debate.positions.get().claim)
    assert (link, "asserts", HABIT) in said(o.essay)
    with pytest.raises(Conflict, match="Later work"):
        deciding.reopen(actor, o.tools)
    for suggestion in (o.joining, o.habit, o.tools):
        deciding.reopen(actor, suggestion)
    assert list(Claim.objects.active()) == [o.clever]
    assert not any(table.objects.active() for table in (Link, Attribution, Position, Passage))
    assert list(waiting.queue()) == [o.tools, o.evidence, o.habit, o.joining]


def test_undoing_leaves_what_was_there_before_as_it_was(o, actor):
    link = links.connect(actor, o.study, "supports", o.clever, basis="argument")
    deciding.accept(actor, o.tools, claim=o.clever, checked=True)
    assert status(o.clever) == "supported"
    deciding.reopen(actor, o.tools)
    link.refresh_from_db()
    assert (link.basis, link.withdrawn_at, status(o.clever)) == ("argument", None, "tentative")


def test_a_quote_that_a_revision_removed_cannot_be_accepted(o, actor):
    o.essay.documents.update(current=False)
    o.essay.documents.create(format="text", text="Otters never use stones as tools.")
    with pytest.raises(Invalid, match="not in the text"):
        deciding.accept(actor, o.tools)
    assert Claim.objects.count() == 1
