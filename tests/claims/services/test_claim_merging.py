import random
from contextlib import suppress

import pytest

from claims.formats.importing import import_file
from claims.formats.native import parse
from claims.models import Attribution, Claim, Decision, Definition, Link, Position
from claims.reasoning.graph import Kind
from claims.services import claim_merging, debates, tagging, withdrawal
from corpus.services import passages
from cruxcore.errors import Invalid
from tests.claims.services.test_status_updates import fresh_statuses
from tests.support.debate_files import export_debate
from tests.support.library import make_claim, make_debate, make_paper, status


def state():
    ends = ("source_claim", "target_claim", "target_link")
    tables = {
        Claim: ("status", "scope", "merged_into", "definitions", "decisions"),
        Link: (*ends, "note", "in_force", "passages"),
        Attribution: ("claim", "link"),
        Position: ("claim",),
    }
    return [
        set(table.objects.values_list("pk", "withdrawn_at", *names))
        for table, names in tables.items()
    ]


def test_everything_is_carried_and_comes_back(actor):
    debate, one, two = make_debate("Do naps help?", "Naps help.", "Napping helps.")
    kept, twin = one.claim, two.claim
    Claim.objects.filter(pk=kept.pk).update(scope="Adults")
    Claim.objects.filter(pk=twin.pk).update(scope="Short naps")
    study = make_paper("Naps", abstract="Recall rose. Mood rose.")
    stays, folded = (
        tagging.tag(actor, study, "supports", claim, passage=passages.quote(actor, study, words))
        for claim, words in ((kept, "Recall rose"), (twin, "Mood rose"))
    )
    undercut = tagging.tag(actor, make_paper("Doubts"), "undercuts", folded)
    tagging.tag(actor, twin, "supports", kept)
    twin.definitions.add(Definition.objects.create(term="nap", sense="Under an hour"))
    twin.decisions.add(decision := Decision.objects.create(text="Nap daily."))
    before, file = state(), export_debate(debate).encode()

    claim_merging.merge(actor, twin, kept)
    assert list(Link.objects.counting()) == [stays, undercut]
    assert (stays.passages.count(), stays.links_in.get()) == (2, undercut)
    assert (kept.scope, status(kept)) == ("Adults\n\nShort naps", "open")
    assert (decision.claims.get(), kept.definitions.count()) == (kept, 1)
    assert list(Position.objects.active()) == [one]
    with pytest.raises(Invalid, match="Undo the merge"):
        withdrawal.restore(actor, twin)
    with pytest.raises(Invalid, match="already been merged"):
        claim_merging.merge(actor, kept, twin)
    merged = state()
    for data in (file, export_debate(debate).encode()):
        import_file(actor, data, "naps.json")
        assert state() == merged

    claim_merging.undo(actor, twin)
    assert state() == before


@pytest.mark.parametrize("seed", range(6))
def test_merges_keep_statuses_true_and_undo_in_any_order(actor, seed):
    chance = random.Random(seed)
    papers = [make_paper(f"Paper {n}") for n in range(2)]
    claims, made = [make_claim(f"Claim {n}", scope=f"Scope {n}") for n in range(6)], []
    debate = debates.create(actor, "Which?")
    for claim in claims[:3]:
        debates.add_position(actor, debate, claim)
    for _ in range(22):
        kind = chance.choice([Kind.SUPPORTS, *Kind] if made else [Kind.SUPPORTS])
        target = chance.choice(made if kind.points_at_link else claims)
        with suppress(Invalid):
            made.append(tagging.tag(actor, chance.choice(papers + claims), kind, target))
    withdrawal.withdraw(actor, chance.choice(made))
    before, merged = state(), []
    for _ in range(3):
        duplicate, kept = chance.sample([c for c in claims if c not in merged], 2)
        claim_merging.merge(actor, duplicate, kept)
        merged.append(duplicate)
        assert not Link.objects.active().filter(in_force=False)
        assert dict(Claim.objects.values_list("pk", "status")) == fresh_statuses()
    assert parse(export_debate(debate).encode(), "merged.json").claims
    for duplicate in chance.sample(merged, 3):
        claim_merging.undo(actor, duplicate)
        assert dict(Claim.objects.values_list("pk", "status")) == fresh_statuses()
    assert state() == before
