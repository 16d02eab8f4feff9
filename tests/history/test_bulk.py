import pytest
from django.db import IntegrityError, transaction

from cruxmap.history import bulk, log
from cruxmap.history.models import Event
from cruxmap.papers.models import Identifier, Paper
from tests.support.library import OWNER, make_paper

pytestmark = pytest.mark.django_db

AWKWARD = "tab\t, line\n, \\N, 100%s, “é”"


def test_rows_are_stored_as_saving_them_would():
    make_paper("Earlier")
    papers = [Paper(citekey=f"k{n}", csl={"title": AWKWARD}, title=AWKWARD) for n in range(3)]
    bulk.insert(papers)
    events = bulk.insert(log.event(OWNER, "created", paper, reason=AWKWARD) for paper in papers)
    for paper, event in zip(papers, events, strict=True):
        [stored] = Paper.objects.filter(pk=paper.pk).values()
        assert stored == {name: getattr(paper, name) for name in stored}
        logged = Event.objects.get(pk=event.pk, batch=OWNER.batch, time=event.time)
        assert (logged.reason, logged.snapshot["citekey"]) == (AWKWARD, paper.citekey)
    assert make_paper("Later").pk == papers[-1].pk + 1
    assert bulk.insert([]) == []


def test_a_refused_row_is_djangos_error_and_leaves_none():
    paper = make_paper("Zebras")
    with pytest.raises(IntegrityError), transaction.atomic():
        bulk.insert(Identifier(paper=paper, scheme="doi", value=value) for value in "aba")
    assert not Identifier.objects.exists()
