import pytest

from claims.services import claims, withdrawal
from cruxcore.errors import Conflict
from cruxcore.history import log
from cruxcore.history.models import Event


def test_each_change_is_logged_with_who_what_and_why(actor):
    claim = claims.create(actor, "Owls hunt by ear.")
    claims.edit(log.Actor("mia", "import"), claim, text="Barn owls hunt by ear.")
    withdrawal.withdraw(actor, claim, "Too broad")

    created, edited, withdrawn = log.events_of(claim)
    assert (created.action, created.snapshot["text"]) == ("created", "Owls hunt by ear.")
    assert (edited.actor, edited.method) == ("mia", "import")
    assert edited.before == {"text": "Owls hunt by ear."}
    assert edited.snapshot["text"] == "Barn owls hunt by ear."
    assert (withdrawn.reason, withdrawn.batch) == ("Too broad", created.batch)
    assert edited.batch != created.batch


def test_an_edit_that_changes_nothing_leaves_no_trace(actor):
    claim = claims.create(actor, "Owls hunt by ear.")
    claims.edit(actor, claim, text=" Owls  hunt by ear.")
    assert (log.events_of(claim).count(), claim.version) == (1, 1)


def test_a_change_that_is_rolled_back_takes_its_event_along(actor):
    def fail_late():
        with log.writing():
            claims.create(actor, "Owls hunt by ear.")
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        fail_late()
    assert not Event.objects.exists()


def test_an_edit_from_an_older_copy_is_refused_and_names_the_other_editor(actor):
    claim = claims.create(actor, "Owls hunt by ear.")
    claims.edit(log.Actor("mia"), claim, text="Hers.", version=1)
    with pytest.raises(Conflict, match="mia changed this claim"):
        claims.edit(actor, claim, text="Mine.", version=1)
    claim.refresh_from_db()
    assert claim.text == "Hers."


def test_an_event_cannot_be_rewritten(actor):
    event = log.events_of(claims.create(actor, "Owls hunt by ear.")).get()
    with pytest.raises(TypeError, match="append-only"):
        event.save()
