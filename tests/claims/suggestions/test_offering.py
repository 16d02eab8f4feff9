import pytest

from claims.models import Claim, Link, Suggestion
from claims.services import claim_merging, tagging, withdrawal
from claims.suggestions import deciding, waiting
from claims.suggestions.offering import offer_claim, offer_link
from corpus.models import Passage
from corpus.services import passages
from cruxcore.errors import Invalid
from papers.services import editing, merging
from tests.support.library import make_claim, make_paper, status
from tests.support.suggestions import SEEN, TOOLS, otters


@pytest.fixture
def o(db):
    return otters()


def test_offers_change_nothing_and_links_wait_behind_their_claims(o):
    assert list(waiting.queue()) == [o.tools, o.evidence, o.habit, o.joining]
    assert (Claim.objects.count(), Link.objects.count(), Passage.objects.count()) == (1, 0, 0)
    assert status(o.clever) == "open"


def test_a_rejected_claim_does_not_return_and_takes_its_links_with_it(o, actor):
    deciding.reject(actor, o.tools)
    o.essay.documents.update(current=False)
    o.essay.documents.create(format="text", text=f"A new opening. {TOOLS}")
    again = offer_claim("other", o.essay, "otters use TOOLS", TOOLS.lower(), score=1)
    assert (again, again.state, again.start) == (o.tools, "rejected", 15)
    assert list(waiting.queue()) == [o.evidence, o.habit]
    deciding.reopen(actor, o.tools)
    assert o.joining in waiting.queue()


@pytest.mark.parametrize("kind", ["supports", "rebuts"])
def test_a_flipped_and_rejected_link_does_not_return_either_way(o, actor, kind):
    deciding.flip(actor, o.evidence)
    deciding.reject(actor, o.evidence)
    assert offer_link("other", o.study, kind, o.clever, quote=SEEN, score=1) == o.evidence


def test_a_rejected_link_is_known_by_the_claims_that_its_ends_became(o, actor):
    deciding.reject(actor, o.joining)
    deciding.accept(actor, o.tools)
    deciding.accept(actor, o.habit)
    assert offer_link("other", o.habit.claim, "rebuts", o.tools.claim, score=1) == o.joining


def test_what_the_library_has_drops_out_and_is_not_offered(o, actor):
    tagging.attribute(actor, o.clever, o.essay, passage=passages.quote(actor, o.essay, TOOLS))
    link = tagging.tag(actor, o.study, "supports", o.clever)
    assert list(waiting.queue()) == [o.habit]
    assert offer_claim("other", o.essay, "Stones are tools.", TOOLS, score=1) is None
    assert offer_link("other", o.study, "supports", o.clever, quote="playful", score=1) is None
    assert Suggestion.objects.count() == 4
    withdrawal.withdraw(actor, link)
    assert o.evidence in waiting.queue()


def test_accepting_one_claim_of_a_sentence_leaves_the_other(o, actor):
    second = offer_claim("skimmer", o.essay, "Otters handle stones.", TOOLS, score=0.5)
    deciding.accept(actor, o.tools)
    assert second in waiting.queue()


def test_withdrawn_ends_are_skipped(o, actor):
    withdrawal.withdraw(actor, o.clever)
    editing.withdraw(actor, o.essay)
    assert not waiting.queue()


def test_suggestions_follow_merges_and_their_undoing(o, actor):
    claim, paper = make_claim("Otters are bright."), make_paper("Stones", abstract=SEEN)
    claim_merging.merge(actor, o.clever, claim)
    merge = merging.pair(actor, paper, o.study)
    merging.accept(actor, merge, keep=paper)
    assert list(waiting.queue(paper=paper, claim=claim)) == [o.evidence]
    assert offer_link("other", paper, "supports", claim, quote=SEEN, score=1) == o.evidence
    merging.undo(actor, merge)
    claim_merging.undo(actor, o.clever)
    assert list(waiting.queue(paper=o.study, claim=o.clever)) == [o.evidence]


def test_near_picks_among_repeats(o):
    found = offer_claim("skimmer", o.study, "Otters exist.", "otters", near=30, score=0.1)
    assert (found.start, found.quote) == (27, "otters")


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"quote": "We saw no otters"}, "quote"),
        ({"quote": "…"}, "quote"),
        ({"score": float("nan")}, "score"),
        ({"kind": "undercuts"}, "kind"),
        ({"method": " "}, "method"),
    ],
)
def test_a_bad_offer_is_refused(o, change, field):
    sound = {"method": "m", "source": o.study, "kind": "rebuts", "target": o.clever, "score": 1}
    with pytest.raises(Invalid) as refusal:
        offer_link(**sound | change)
    assert refusal.value.field == field
