import random

import pytest
from django.forms.models import model_to_dict

from claims.formats import importing
from claims.models import Attribution, Claim, Definition, Link
from claims.reasoning.status import evaluate
from claims.services import links, tagging, withdrawal
from corpus.models import Citation, Document, Passage, Source
from corpus.readers import read
from corpus.services import documents, passages
from cruxcore.errors import Conflict, Invalid
from cruxcore.history import log
from papers.models import Identifier, Paper
from papers.services import editing, export, library, merging
from tests.support.debate_files import export_debate
from tests.support.library import OWNER, make_claim, make_debate, make_paper, status

DRAFT = "Owls hear the mouse. Twelve birds were tested in a barn."
FINAL = "We studied hunting at night. Fifteen birds took part."


def give_text(paper, text):
    documents.attach(OWNER, paper, read(text.encode(), "a.txt"), "a.txt", text[:60])


def merge(kept, absorbed):
    row = merging.pair(OWNER, kept, absorbed)
    merging.accept(OWNER, row)
    kept.refresh_from_db()
    return row


def rows():
    tables = (Paper, Identifier, Document, Passage, Citation, Source, Definition, Claim, Link)
    return [
        model_to_dict(row, exclude=["version", "is_news"])
        for table in (*tables, Attribution)
        for row in table.objects.order_by("pk")
    ]


def assert_sound():
    counting = Link.objects.active().filter(source_paper__withdrawn_at=None)
    fresh = evaluate(counting.exclude(source_paper__retracted=True).arrows())
    assert all(claim.status == fresh.status(claim.pk) for claim in Claim.objects.all())
    for link in Link.objects.all():
        assert (link.live, link.firm) == tuple(fresh.link(link.pk))
        assert not link.source_paper or all(p.paper == link.source for p in link.passages.all())
    for passage in Passage.objects.exclude(document=None):
        assert passage.document.paper == passage.paper
        assert passage.document.text[passage.start : passage.end] == passage.quote


@pytest.fixture
def article(db):
    return make_paper("Owls hunt by ear", year=2022, doi="10.5555/owl", DOI="10.5555/owl")


@pytest.fixture
def preprint(db):
    return make_paper("Ears in the dark", arxiv="2101.00001", abstract="Owls listen.")


def test_a_copy_of_a_link_does_not_escape_an_undercut(actor, article, preprint):
    debate, position = make_debate("How do owls hunt?", "By ear.")
    give_text(preprint, DRAFT)
    quote = passages.quote(actor, preprint, "Owls hear the mouse.")
    kept = tagging.tag(actor, article, "supports", position.claim, note="Replicated.")
    copy = tagging.tag(actor, preprint, "supports", position.claim, passage=quote, note="Small.")
    undercut = tagging.tag(actor, make_paper("The barn was lit"), "undercuts", copy)
    before = export_debate(debate)
    assert status(position.claim) == "supported"

    merge(article, preprint)
    kept.refresh_from_db()
    assert status(position.claim) == "open"
    assert (list(kept.passages.all()), list(kept.links_in.all())) == ([quote], [undercut])
    assert (kept.note, kept.attributions.active().count()) == ("Replicated.\n\nSmall.", 1)
    assert log.events_of(copy).last().action == "folded"
    for file in (before, export_debate(debate)):
        assert not importing.import_file(actor, file.encode(), "owls.json").created
    assert status(position.claim) == "open"


def test_every_key_and_identifier_leads_to_the_kept_paper(actor, preprint, article):
    library.add_identifiers(actor, preprint, [preprint.work_ids[0]._replace(scheme="doi")])
    works = preprint.work_ids
    editing.edit(actor, preprint, tags=["hearing"])
    merge(article, preprint)
    assert {library.by_citekey(preprint.citekey), *map(library.by_identifier, works)} == {article}
    assert (article.doi, article.tags, article.abstract) == (
        "10.5555/owl",
        ["hearing"],
        "Owls listen.",
    )
    bibtex = "".join(export.named("bibtex").write(Paper.objects.listed()))
    assert f"ids = {{{preprint.citekey}}}" in bibtex
    with pytest.raises(Invalid, match="Undo the merge"):
        editing.restore(actor, preprint)


def test_the_preprints_record_does_not_become_the_articles_publisher(actor, article):
    preprint = make_paper("Ears in the dark", arxiv="2101.00001", publisher="arXiv")
    record = preprint.record
    editing.edit(actor, article, venue="Birds")
    merge(article, preprint)
    assert "publisher" not in library.admit(actor, record).csl


def test_the_other_versions_passages_stay_exact_on_their_own_text(actor, article, preprint):
    give_text(article, FINAL)
    give_text(preprint, DRAFT)
    quote = passages.quote(actor, preprint, "Twelve birds")
    merge(article, preprint)
    give_text(article, f"{FINAL} We thank the farmer.")
    quote.refresh_from_db()
    assert (quote.paper, quote.state, quote.document.text.strip()) == (article, "exact", DRAFT)


def test_undoing_keeps_work_done_since(actor, article, preprint):
    give_text(preprint, DRAFT)
    old = passages.quote(actor, preprint, "Twelve birds")
    editing.edit(actor, preprint, tags=["hearing"])
    row = merge(article, preprint)
    editing.edit(actor, article, tags=["hearing", "read"], title="Owls hunt by sound")
    old.refresh_from_db()
    new = passages.quote(actor, article, "Owls hear the mouse.")
    link = links.connect(actor, article, "supports", make_claim("Owls hear."), passages=[old, new])
    give_text(article, f"{DRAFT} {FINAL}")
    merging.undo(actor, row)
    article.refresh_from_db()
    old.refresh_from_db()
    assert (article.tags, article.title, article.abstract) == (["read"], "Owls hunt by sound", "")
    assert {(p.quote, p.state) for p in link.passages.all()} == {
        ("Twelve birds", "exact"),
        ("Owls hear the mouse.", "exact"),
    }
    assert (old.state, old.document) == ("exact", documents.current(preprint))
    assert_sound()


def test_a_merge_that_a_later_one_builds_on_is_not_undone(actor, article, preprint):
    first, second = merge(article, preprint), merge(make_paper("Owls, reprinted"), article)
    with pytest.raises(Conflict, match=f"later merge of {article.citekey}"):
        merging.undo(actor, first)
    merging.undo(actor, second)
    merging.undo(actor, first)
    assert Paper.objects.active().count() == 3


@pytest.mark.parametrize("seed", range(8))
def test_merging_then_undoing_leaves_every_row_as_it_was(actor, seed):
    dice = random.Random(seed)
    papers = [make_paper(f"Study {n}", doi=f"10.5555/{n}") for n in range(3)]
    claims, made = [make_claim(f"Claim {n}.") for n in range(2)], []
    quotes = {}
    for n, paper in enumerate(papers):
        editing.edit(actor, paper, tags=[f"tag {n}"], retracted=dice.random() < 0.1)
        if dice.random() < 0.6:
            give_text(paper, f"Report {n}. {DRAFT}")
            quotes[paper] = passages.quote(actor, paper, "Twelve birds")
        passages.expect(actor, paper, quote="Owls hear the mouse.")
        Citation.objects.create(citing=paper, paper=dice.choice(papers), state="resolved")
        Source.objects.create(batch=actor.batch, name="a", paper=paper)
        log.create(actor, Definition(term="owl", sense=str(n), source=paper))
    for _ in range(20):
        source, target = dice.choice(papers * 2 + claims), dice.choice(claims * 3 + made)
        kinds = ["undercuts", "underpins"] if isinstance(target, Link) else ["supports", "rebuts"]
        if source != target:
            kind = kinds[dice.random() < 0.2]
            made.append(tagging.tag(actor, source, kind, target, passage=quotes.get(source)))
            tagging.attribute(actor, made[-1], dice.choice(papers))
    withdrawal.withdraw(actor, dice.choice(made))
    states, merges = [], []
    for kept, absorbed in ((papers[0], papers[1]), dice.sample([papers[0], papers[2]], 2)):
        states.append(rows())
        merges.append(merge(kept, absorbed))
        assert_sound()
        related = ("links", "attributions", "passages", "documents", "citations", "cited_at")
        assert not any(getattr(absorbed, name).exists() for name in (*related, "sources"))
    while merges:
        merging.undo(actor, merges.pop())
        assert rows() == states.pop()
