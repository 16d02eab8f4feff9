from contextlib import contextmanager, suppress

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from claims.formats.importing import import_file
from claims.models import Claim, Decision, Definition
from claims.reasoning.graph import Kind
from claims.services import claims, tagging, withdrawal
from corpus.services import passages
from cruxcore.errors import Invalid
from cruxcore.history import log
from cruxcore.history.models import Event
from papers.services import editing
from tests.support.debate_files import export_debate
from tests.support.library import OWNER, make_claim, make_debate, make_paper

NUMBERS = st.integers(0, 50)
STEPS = st.lists(
    st.tuples(st.sampled_from([*Kind, "supports", "withdraw", "retract"]), NUMBERS, NUMBERS),
    min_size=6,
    max_size=20,
)


@contextmanager
def empty_library():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def build(steps, note):
    root, first = make_debate("Is tea bad?", "Tea is bad.")
    child, second = make_debate("Is milk bad?", "Milk is bad.", parent=root)
    papers = [
        make_paper("Tea and sleep in night workers", kind=kind, abstract="Tea woke us. Milk too.")
        for kind in ("research", "research", "essay")
    ]
    said = [first.claim, second.claim, make_claim("Cups vary.", scope=note)]
    sense = log.create(OWNER, Definition(term="tea", sense="A drink.", source=papers[2]))
    claims.edit(OWNER, first.claim, definitions=[sense])
    log.set_related(OWNER, log.create(OWNER, Decision(text="Stop.")), "claims", said[:1])
    links = []
    for step, one, other in steps:
        with suppress(Invalid):
            if step == "withdraw":
                records = [*links, *said, child, second, sense]
                withdrawal.withdraw(OWNER, records[one % len(records)])
            elif step == "retract" and other % 2:
                editing.edit(OWNER, papers[one % 3], retracted=True, tags=["doubtful"])
            elif step == "retract":
                editing.withdraw(OWNER, papers[one % 3])
            elif targets := links if Kind(step).points_at_link else said:
                quote = passages.quote(OWNER, papers[one % 3], ["Tea woke", "Milk too"][other % 2])
                source, target = [*papers, *said][one % 6], targets[other % len(targets)]
                links.append(tagging.tag(OWNER, source, step, target, passage=quote, note=note))
    return root


@pytest.mark.django_db
@settings(max_examples=20)
@given(steps=STEPS, note=st.text(max_size=8), quotes=st.booleans())
def test_a_debate_survives_the_trip_to_an_empty_library(steps, note, quotes):
    with empty_library():
        exported = export_debate(build(steps, note), quotes=quotes)
        statuses = dict(Claim.objects.values_list("uid", "status"))
        events = Event.objects.count()
        import_file(OWNER, exported.encode(), "home.json")
        assert Event.objects.count() == events
    with empty_library():
        [debate] = import_file(OWNER, exported.encode(), "away.json").debates
        assert export_debate(debate, quotes=quotes) == exported
        assert set(Claim.objects.values_list("uid", "status")) <= set(statuses.items())
        events = Event.objects.count()
        import_file(OWNER, exported.encode(), "again.json")
        assert Event.objects.count() == events
