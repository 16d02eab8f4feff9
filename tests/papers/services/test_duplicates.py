from papers.models import Merge, Paper
from papers.record import WorkId
from papers.services import duplicates, editing, library, merging, placeholders
from tests.support.library import make_paper

TITLE = "How barn owls locate their prey"


def test_a_pair_is_proposed_once_and_never_after_it_is_set_apart(actor):
    preprint = make_paper(TITLE, arxiv="2101.00001")
    article = make_paper(TITLE, doi="10.5555/owl", **{"container-title": "Birds"})
    make_paper("Why bats sleep upside down")
    assert duplicates.propose(actor, [preprint]) == 1
    assert duplicates.propose(actor, Paper.objects.all()) == 0
    merge = duplicates.waiting().get()
    assert (merge.kept, Paper.objects.active().count()) == (article, 3)
    merging.reject(actor, merge)
    assert duplicates.propose(actor, Paper.objects.all()) == 0
    third = make_paper(TITLE)
    merging.accept(actor, merging.pair(actor, third, article))
    assert duplicates.propose(actor, Paper.objects.all()) == 0


def test_a_doi_in_a_record_pairs_papers_that_share_nothing_else_to_look_up(actor):
    preprint = make_paper("Ears in the dark", "Roy", arxiv="2101.00001", DOI="10.5555/OWL")
    make_paper(TITLE, doi="10.5555/owl")
    assert duplicates.propose(actor, [preprint]) == 1
    editing.withdraw(actor, preprint)
    assert not duplicates.waiting()


def test_a_placeholder_folds_into_the_paper_that_it_turns_out_to_be(actor):
    paper, work = make_paper(TITLE, arxiv="2101.00001"), WorkId("doi", "10.5555/owl")
    earlier = merging.pair(actor, paper, make_paper(TITLE))
    merging.accept(actor, earlier)
    placeholder = library.hold_place(actor, work)
    assert not placeholders.fold(actor, paper, placeholder)
    assert placeholders.fold(actor, placeholder, paper)
    assert not placeholders.fold(actor, placeholder, paper)
    merging.undo(actor, earlier)
    assert library.by_citekey(placeholder.citekey) == library.by_identifier(work) == paper
    assert Merge.objects.filter(state="merged").count() == 1
