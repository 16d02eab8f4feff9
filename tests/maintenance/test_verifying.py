import hashlib
import threading

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from claims.models import Attribution, Claim, Link
from claims.services import claims, decisions, tagging, withdrawal
from corpus.ingest import add_source
from corpus.models import Chunk, Citation, Document, Passage, Source
from corpus.search import indexing, word_index
from corpus.services import files, passages
from cruxcore.history import log
from cruxcore.history.models import Event
from cruxmap.cli.verifying import verify
from cruxmap.maintenance import verify as maintenance_verify
from cruxmap.maintenance.verify import files as verify_files
from papers.models import Paper
from tests.support.library import OWNER, make_claim, make_paper, run_jobs

ESSAY = b"""# Owls

Barn owls find mice in the dark by ear alone [@roy2020]. Their faces gather the sound for them.
"""
BIB = b"@article{roy2020, title={Hearing in barn owls}, author={Roy, Mia}, year={2020}}"


@pytest.fixture
def claim(db, settings, tmp_path):
    """A sound library, with one claim that is quoted for, edited twice and decided upon."""
    settings.STORAGES = settings.STORAGES | {
        "default": {
            "BACKEND": "tests.support.remote_storage.RemoteStorage",
            "OPTIONS": {"bucket": tmp_path},
        }
    }
    beside = {"owls.bib": files.store(BIB)}
    add_source.add_file(OWNER, "owls.md", files.store(ESSAY), companions=beside, library_only=True)
    run_jobs()
    essay, claim = Document.objects.get().paper, make_claim("Owls hunt by ear.")
    tagging.tag(OWNER, essay, "supports", claim, passage=passages.quote(OWNER, essay, "find mice"))
    for scope in ("Barn owls.", "Adult barn owls."):
        claims.edit(OWNER, claim, scope=scope)
    decisions.create(OWNER, "Study their ears.", [claim])
    return claim


def found():
    return [f"{problem.check}: {problem.message}" for problem in maintenance_verify.problems()]


def place(data):
    digest = hashlib.sha256(data).hexdigest()
    return f"{digest[:2]}/{digest}"


def alter_file(_):
    default_storage.delete(name := place(ESSAY))
    default_storage.save(name, ContentFile(ESSAY.upper()))


def setting(table, **values):
    return lambda _: table.objects.update(**values)


def edit_over_damage(claim):
    Claim.objects.update(text="Owls hunt by sight.")
    claims.edit(OWNER, claim, scope="All owls.")


def losing(**which):
    return lambda claim: log.events_of(claim).filter(**which).delete()


DAMAGE = {
    "a text of owls) has been altered": alter_file,
    "a text of owls) is missing": lambda _: default_storage.delete(place(ESSAY)),
    "(owls.bib, added with owls.md) is missing": lambda _: default_storage.delete(place(BIB)),
    "of owls is not the text at characters 0 to": setting(Passage, start=0),
    "has other words around it": setting(Passage, prefix="Bats "),
    "does not match its fingerprint": setting(Passage, fingerprint="1:0"),
    "is placed, but in no text": setting(Passage, document=None),
    "in owls is not the text at characters 1 to": setting(Citation, start=1),
    "status opposed where the links give": setting(Claim, status="opposed"),
    "defeated True where the links give False": setting(Link, defeated=True),
    "in_force True where the links give False": setting(Paper, retracted=True),
    "has text 'No.' where the history gives 'Owls hunt by ear.'": setting(Claim, text="No."),
    "has created_at": setting(Attribution, created_at=timezone.now().replace(year=2000)),
    "has passages [] where the history gives": lambda _: Link.objects.get().passages.clear(),
    "has no events between versions 1 and 3": losing(snapshot__version=2),
    "has version 3 where the history gives 2": losing(snapshot__version=3),
    "where the history gives 'open'": losing(action="status"),
    "has no event for its creation": losing(action="created"),
    "has no history": losing(),
    "had its text changed with no event": edit_over_damage,
    "is created a second time": lambda claim: log.event(OWNER, "created", claim).save(),
    "is in the history, but its row is gone": lambda _: Attribution.objects.all().delete(),
    "has an event that cannot be read": setting(Event, snapshot=[]),
    "is about an unknown kind of record, 'owl'": setting(Event, object_type="owl"),
    "lacks the text of owls": lambda _: Chunk.objects.exclude(document=None).delete(),
    "lacks the records of": lambda _: Chunk.objects.filter(document=None).delete(),
    "lacks the words of": lambda _: word_index.replace_all([]),
    "holds other words than the text of owls": setting(Chunk, text="Bats"),
    "not the current one of owls": setting(Document, current=False),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_damage_is_named(claim, message):
    DAMAGE[message](claim)
    assert message in "\n".join(found())


def test_the_command_says_what_to_do_and_doing_it_mends_the_library(claim, capsys):
    assert verify(None) == 0
    Link.objects.update(defeated=True)
    Claim.objects.update(live=False)
    word_index.replace_all([])
    assert verify(None) == 1
    said = capsys.readouterr()
    assert "Withdraw the link and restore it" in said.out
    assert "Run `cruxmap reindex`" in said.out
    assert "Found 3 problems" in said.err
    withdrawal.withdraw(OWNER, Link.objects.get())
    withdrawal.restore(OWNER, Link.objects.get())
    # The text's chunks are left to a job, which is no fault.
    indexing.rebuild()
    assert found() == []


def test_flags_reviews_and_fields_newer_than_the_history_are_sound(claim):
    tagging.tag(OWNER, make_paper("Owls use their eyes"), "rebuts", claim)
    decision = claim.decisions.get()
    assert decision.needs_review
    assert found() == []
    decisions.review(OWNER, decision, "It holds.")
    for event in log.events_of(claim):
        del event.snapshot["limitations"]
        Event.objects.filter(pk=event.pk).update(snapshot=event.snapshot)
    assert found() == []


def test_a_file_let_go_since_it_was_listed_is_not_missed(claim, monkeypatch):
    def let_go(digest):
        Source.objects.update(companions={})
        default_storage.delete(place(BIB))
        return load(digest)

    load = files.load
    monkeypatch.setattr(files, "load", let_go)
    assert list(verify_files.problems()) == []


def test_writers_neither_wait_nor_raise_an_alarm(transactional_db, claim):
    paper, written = make_paper("Owls use their eyes"), []

    def write():
        written.append(make_claim(f"Owl {len(written)} can see."))
        tagging.tag(OWNER, paper, "supports", written[-1])
        claims.edit(OWNER, claim, scope=f"{len(written)} owls.")
        connection.close()

    def after_a_write(execute, sql, *rest):
        if '"claims_claim"' in sql or '"history_event"' in sql:
            (writer := threading.Thread(target=write)).start()
            writer.join()
        return execute(sql, *rest)

    with connection.execute_wrapper(after_a_write):
        assert found() == []
    assert Claim.objects.exclude(status="open").count() == len(written) + 1 > 5


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Postgres refuses such rows")
def test_sqlite_is_asked_about_its_own_rules(claim):
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA ignore_check_constraints = ON")
        Attribution.objects.update(claim=claim)
        cursor.execute("PRAGMA ignore_check_constraints = OFF")
    Source.objects.update(paper=9999)
    said = "\n".join(found())
    Source.objects.update(paper=None)
    assert "SQLite reports: CHECK constraint failed in claims_attribution" in said
    assert "of corpus_source refers to a lost row of papers_paper" in said
