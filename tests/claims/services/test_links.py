import pytest

from claims.models import Link
from claims.services import claims, debates, links, tagging, withdrawal
from corpus.services import passages
from cruxcore.errors import Invalid
from cruxcore.history import log
from papers.services import editing
from tests.support.library import add_file, make_claim, make_debate, make_paper, status


@pytest.fixture
def claim(db):
    return make_claim("Owls hunt by ear.")


def test_a_finding_supports_and_one_rebuttal_contests_until_it_is_withdrawn(actor, claim):
    tagging.tag(actor, make_paper("For"), "supports", claim)
    assert status(claim) == "supported"
    objector = log.Actor("mia")
    objection = tagging.tag(objector, make_paper("Against"), "rebuts", claim)
    assert status(claim) == "contested"
    move = log.events_of(claim).last()
    assert (move.before, move.batch) == ({"status": "supported"}, objector.batch)
    withdrawal.withdraw(actor, objection)
    assert status(claim) == "supported"
    withdrawal.restore(actor, objection)
    assert status(claim) == "contested"


def test_an_essays_say_so_is_never_a_finding(actor, claim):
    essay = add_file("owls.txt", "Owls plainly hunt by ear, as anybody can tell.").paper
    passage = passages.quote(actor, essay, "Owls plainly hunt by ear")
    tagging.attribute(actor, claim, essay, passage=passage)
    assert status(claim) == "open"
    link = tagging.tag(actor, essay, "supports", claim, passage=passage)
    assert (link.basis, status(claim)) == ("argument", "tentative")


def test_a_paper_that_turns_out_to_be_an_essay_loses_its_findings(actor, claim):
    paper = make_paper("Musings")
    tagging.tag(actor, paper, "supports", claim)
    editing.edit(actor, paper, kind="essay")
    assert status(claim) == "tentative"


def test_a_retraction_demotes_what_rested_on_the_paper(actor, claim):
    paper, conclusion = make_paper("For"), make_claim("Owls need no light.")
    tagging.tag(actor, paper, "supports", claim)
    tagging.tag(actor, claim, "supports", conclusion)
    editing.edit(actor, paper, retracted=True)
    assert (status(claim), status(conclusion)) == ("open", "open")


def test_tagging_twice_gives_one_link_with_both_passages(actor, claim):
    essay = add_file("owls.txt", "They strike in the dark. They miss when deafened.").paper
    for words in ("strike in the dark", "miss when deafened", "strike in the dark"):
        tagging.tag(actor, essay, "supports", claim, passage=passages.quote(actor, essay, words))
    assert Link.objects.get().passages.count() == 2


def test_links_of_the_wrong_shape_are_refused(actor, claim):
    paper, other = make_paper("For"), make_claim("Gone.")
    link = links.connect(actor, paper, "supports", claim)
    withdrawal.withdraw(actor, other)
    for source, kind, target, basis, message in [
        (claim, "supports", claim, "", "itself"),
        (paper, "undercuts", claim, "", "point at a link"),
        (paper, "rebuts", link, "", "point at a claim"),
        (paper, "likes", claim, "", "kind is one of"),
        (paper, "rebuts", claim, "hunch", "finding or argument"),
        (claim, "undercuts", link, "finding", "Only a link from a paper"),
        (other, "supports", claim, "", "withdrawn"),
    ]:
        with pytest.raises(Invalid, match=message):
            links.connect(actor, source, kind, target, basis=basis)


def test_a_withdrawn_link_cannot_come_back_beside_its_replacement(actor, claim):
    paper = make_paper("For")
    first = links.connect(actor, paper, "supports", claim)
    withdrawal.withdraw(actor, first)
    assert links.connect(actor, paper, "supports", claim) != first
    with pytest.raises(Invalid, match="made again"):
        withdrawal.restore(actor, first)


def test_a_typed_claim_reuses_the_same_words_but_not_the_same_letters(actor):
    claim = make_claim("Accuracy is > 50%.")
    assert claims.find_or_create(actor, " accuracy is > 50% ") == claim
    assert claims.find_or_create(actor, "Accuracy is < 50%.") != claim


def test_a_debate_cannot_contain_itself(actor):
    [top] = make_debate("Why?")
    [part] = make_debate("Why?", parent=top)
    assert part.slug == "why-2"
    with pytest.raises(Invalid, match="itself"):
        debates.edit(actor, top, parent=part)
