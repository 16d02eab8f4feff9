"""Filling a test's library through the product's own services."""

from claims.services import claims, debates
from corpus.ingest import add_source
from corpus.services import files
from cruxcore.history.log import Actor
from cruxcore.jobs import runner
from papers import names
from papers.record import Record, WorkId
from papers.services import library

OWNER = Actor("owner")


def run_jobs():
    while runner.run_next():
        pass


def add_file(name, content, kind=""):
    """Add a file and run every job that follows. Returns its source: see `.paper` and `.error`."""
    data = content.encode() if isinstance(content, str) else content
    source = add_source.add_file(OWNER, name, files.store(data), kind)
    run_jobs()
    source.refresh_from_db()
    return source


def make_paper(title, author="Mia Roy", year=2020, kind="research", arxiv=None, doi=None, **csl):
    csl |= {
        "type": "article",
        "title": title,
        "author": [names.split_name(author)],
        "issued": {"date-parts": [[year]]},
    }
    ids = tuple(WorkId(*pair) for pair in (("arxiv", arxiv), ("doi", doi)) if pair[1])
    return library.create(OWNER, Record(csl, ids), kind, verified=bool(ids))


def make_claim(text, **values):
    return claims.create(OWNER, text, **values)


def make_debate(question, *answers, parent=None):
    """Returns the debate, then a position for each answer."""
    debate = debates.create(OWNER, question, parent=parent)
    return debate, *(debates.add_position(OWNER, debate, make_claim(text)) for text in answers)


def status(claim):
    claim.refresh_from_db()
    return claim.status
