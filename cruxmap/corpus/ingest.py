"""Adding things to the library.

Adding only stores what was given and queues the work, so it is quick and survives a crash. The
stages that follow are jobs: read the file, look up what it cites (lookup.py), then fetch and
read the PDFs (full_text.py). Add a batch inside one `writing()`, so that it is looked up as one.
"""

import re
from pathlib import PurePath

from cruxmap import folding
from cruxmap.corpus import documents, files, lookup, readers
from cruxmap.corpus.models import Source
from cruxmap.corpus.readers.reading import Reading
from cruxmap.corpus.recognition import recognise
from cruxmap.errors import Invalid, Unreadable
from cruxmap.history.log import Actor, writing
from cruxmap.jobs.models import Job
from cruxmap.jobs.queue import enqueue
from cruxmap.papers import editing, identifiers, library, names
from cruxmap.papers.models import Paper
from cruxmap.papers.record import TEXT, Csl, Record, WorkId

_WORDS_IN_A_NAME = 8


@writing()
def add_file(actor: Actor, name: str, file_hash: str, kind: str = "") -> Source:
    """Queue a file from `files.store`. With no kind, a PDF is research and the rest are essays."""
    source = _source(actor, name, file_hash=file_hash, kind=kind)
    enqueue("read-source", source.pk, f"Reading {source.name}")
    return source


@writing()
def add_identifier(actor: Actor, written: str) -> Source:
    work = identifiers.parse(written)
    if not work:
        return refuse(actor, written, "this is not an arXiv id or a DOI")
    known = library.by_identifier(work)
    paper = known or library.hold_place(actor, work)
    already_there = bool(known and not known.withdrawn_at)
    editing.restore(actor, paper)
    # Before the job, as a batch's progress counts the jobs queued since its first source.
    source = _source(actor, written, paper=paper, already_there=already_there)
    lookup.complete([paper])
    return source


def add_text(actor: Actor, text: str) -> list[Source]:
    """Add what a user pasted: a list of identifiers, or else an essay."""
    if not text.strip():
        raise Invalid("Paste an essay, or some arXiv ids or DOIs.", "text")
    if listed := _listed_identifiers(text):
        with writing():
            return [add_identifier(actor, written) for written in listed]
    opening = " ".join(re.findall(r"[^\W_]+", text[:300])[:_WORDS_IN_A_NAME]) or "Pasted text"
    return [add_file(actor, opening, files.store(folding.storable(text).encode()))]


def refuse(actor: Actor, name: str, cause: str) -> Source:
    """Record a source that could not even be stored, so that it is reported with its batch."""
    return _source(actor, name, error=folding.one_line(f"{name}: {cause}"))


def read_source(job: Job) -> None:
    source = Source.objects.get(pk=job.key)
    if source.paper or source.error:
        return
    try:
        reading = readers.read(files.load(source.file_hash), source.name)
    except Unreadable as error:
        Source.objects.filter(pk=source.pk).update(error=folding.one_line(str(error)))
        return
    _shelve(Actor(source.added_by, batch=source.batch), source, reading)


@writing()
def _shelve(actor: Actor, source: Source, reading: Reading) -> None:
    kind = source.kind or (Paper.Kind.RESEARCH if reading.format == "pdf" else Paper.Kind.ESSAY)
    record = _describe(reading, source.name, kind)
    paper = recognise(record, reading, source.name, source.file_hash)
    was_listed = bool(paper and not paper.withdrawn_at)
    if paper:
        editing.restore(actor, paper)
        editing.edit(actor, paper, kind=source.kind or paper.kind)
    else:
        paper = library.create(actor, record, kind)
    if is_new := documents.attach(actor, paper, reading, source.name, source.file_hash):
        library.add_identifiers(actor, paper, record.identifiers)
    lookup.complete([paper])
    source.paper, source.notice = paper, reading.notice
    source.already_there = was_listed and not is_new
    source.save()


def _describe(reading: Reading, name: str, kind: str) -> Record:
    """What the file says of itself. Nothing is invented: a missing title is the file's name."""
    csl: Csl = {
        "type": "document" if kind == Paper.Kind.ESSAY else "article",
        "title": reading.title or _title_from(name),
    }
    if reading.authors:
        csl["author"] = [names.split_name(author) for author in reading.authors]
    if reading.date:
        csl["issued"] = {"date-parts": [list(reading.date)]}
    works = list(reading.identifiers)
    if folding.letters(reading.text):
        works.append(WorkId(TEXT, folding.fingerprint(reading.text)))
    return Record(csl, tuple(works))


def _title_from(name: str) -> str:
    path = PurePath(name)
    stem = path.stem if path.suffix.lower() in readers.SUFFIXES else path.name
    title = folding.one_line(re.sub(r"[-_]+", " ", stem)) or "Untitled"
    return title[0].upper() + title[1:]


def _listed_identifiers(text: str) -> list[str]:
    """The entries, if the text is a list of identifiers. A mistyped one does not make it prose."""
    entries = [
        entry.strip(",; ")
        for line in text.splitlines()
        for entry in ([line] if identifiers.parse(line) else re.split(r"[,;]?\s+|,", line))
        if entry.strip(",;-*• \t")
    ]
    sound = sum(bool(identifiers.parse(entry)) for entry in entries)
    strays = [entry for entry in entries if not re.search(r"\d", entry)]
    return entries if sound and len(strays) <= sound // 2 else []


def _source(actor: Actor, name: str, **values: object) -> Source:
    return Source.objects.create(
        batch=actor.batch, added_by=actor.name, name=folding.one_line(name), **values
    )
