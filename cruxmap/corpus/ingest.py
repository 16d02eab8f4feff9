"""Adding things to the library.

Adding only stores what was given and queues the work, so it is quick and survives a crash. The
stages that follow are jobs: fetch a web address, read the file, look up what it cites (lookup.py),
then fetch and read the PDFs (full_text.py). Add a batch inside one `writing()`, so that it is
looked up as one.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from django.conf import settings

from cruxmap import folding
from cruxmap.corpus import (
    bibliographies,
    documents,
    files,
    holdings,
    lookup,
    pasted,
    private_drafts,
    readers,
)
from cruxmap.corpus.models import Document, Source
from cruxmap.corpus.readers import entries
from cruxmap.corpus.readers.reading import Reading
from cruxmap.corpus.recognition import Recognised, describe, learn, recognise
from cruxmap.errors import Invalid, Unreadable
from cruxmap.history.log import Actor, writing
from cruxmap.history.models import Event
from cruxmap.jobs.models import Job
from cruxmap.jobs.queue import enqueue
from cruxmap.jobs.steps import Steps, aside
from cruxmap.papers import editing, identifiers, library, merging
from cruxmap.papers.bibliography.entry import Parsed, Problem
from cruxmap.papers.models import Paper
from cruxmap.papers.record import TEXT, WorkId

_WORDS_IN_A_NAME = 8


@writing()
def add_file(
    actor: Actor,
    name: str,
    file_hash: str,
    kind: str = "",
    companions: Mapping[str, str] = {},
    library_only: bool = False,
    look_up: bool = False,
    problems: Sequence[Problem] = (),
) -> Source:
    """Queue a file from `files.store`. With no kind, a PDF is research and the rest are essays.

    A bibliography's companions are its PDFs, and `problems` tell of those that were not found.
    """
    values = {"kind": kind, "companions": dict(companions), "library_only": library_only}
    noted = [problem._asdict() for problem in problems]
    source = _source(actor, name, file_hash=file_hash, look_up=look_up, problems=noted, **values)
    enqueue("read-source", source.pk, f"Reading {source.name}")
    return source


@writing()
def add_version(
    actor: Actor, paper: Paper, name: str, file_hash: str, companions: Mapping[str, str] = {}
) -> Source:
    """Queue a file that the user says is this paper's text."""
    paper.refresh_from_db()
    documents.check_takes_texts(paper)
    values = {"file_hash": file_hash, "companions": dict(companions), "version_of": paper}
    source = _source(actor, name, **values)
    enqueue("read-source", source.pk, f"Reading {source.name}")
    return source


def is_identifier(written: str) -> bool:
    """Whether it is an arXiv id, a DOI or a web address."""
    return bool(pasted.ADDRESS.fullmatch(written) or identifiers.parse(written))


@writing()
def add_identifier(
    actor: Actor, written: str, kind: str = "", library_only: bool = False, look_up: bool = False
) -> Source:
    """The kind and the switches are for the text at a web address that holds no identifier."""
    work = identifiers.parse(written)
    if not work and (address := pasted.ADDRESS.fullmatch(written)):
        url = folding.storable(address[1])
        work = next((found.id for found in identifiers.find(url) if not found.start), None)
        if not work:
            return _add_address(actor, url, kind, library_only, look_up)
    if not work:
        return refuse(actor, written, "this is not an arXiv id, a DOI or a web address")
    known = library.by_identifier(work)
    paper = known or library.hold_place(actor, work)
    already_there = bool(known and not known.withdrawn_at)
    editing.restore(actor, paper)
    # Before the job, as a batch's progress counts the jobs queued since its first source.
    source = _source(actor, written, paper=paper, already_there=already_there)
    lookup.complete([paper])
    return source


def _add_address(
    actor: Actor, written: str, kind: str, library_only: bool, look_up: bool
) -> Source:
    url = f"https://{written}" if written.lower().startswith("www.") else written
    try:
        known = library.by_identifier(identifiers.web_address(url))
    except Invalid:
        return refuse(actor, written, "this is not an http or https address")
    source = _source(actor, written, url=url, kind=kind, library_only=library_only, look_up=look_up)
    if known and known.has_full_text:
        source.paper, source.already_there = known, not known.withdrawn_at
        source.save()
        _take_up(actor, known, source)
    else:
        enqueue("fetch-source", source.pk, f"Fetching {source.name}")
    return source


def add_text(
    actor: Actor, text: str, kind: str = "", library_only: bool = False, look_up: bool = False
) -> list[Source]:
    """Add what a user pasted: a bibliography, a list of identifiers and addresses, or an essay.

    Raises `pasted.NotAnEssay`, having stored nothing, for a title, keywords, a lone reference or
    only mistyped identifiers. Among good identifiers, a bad one is reported with the batch.
    """
    if not text.strip():
        raise Invalid("Paste an essay, or some arXiv ids, DOIs or web addresses.", "text")
    data = folding.storable(text).encode()
    if entries.is_one(data):
        name, file_hash = "Pasted bibliography", files.store(data)
        return [add_file(actor, name, file_hash, library_only=library_only, look_up=look_up)]
    if listed := pasted.listed(data.decode()):
        with writing():
            return [
                refuse(actor, written, f"this is not {fault}")
                if (fault := pasted.fault(written))
                else add_identifier(actor, written, kind, library_only, look_up)
                for written in listed
            ]
    opening = " ".join(re.findall(r"[^\W_]+", text[:300])[:_WORDS_IN_A_NAME]) or "Pasted text"
    file_hash = files.store(data)
    return [add_file(actor, opening, file_hash, library_only=library_only)]


def refuse(actor: Actor, name: str, cause: str) -> Source:
    """Record a source that could not even be stored, so that it is reported with its batch."""
    return _source(actor, name, error=folding.one_line(f"{name}: {cause}"))


def fetch_source(job: Job) -> None:
    # The client is slow to import, and the web process never needs it.
    from cruxmap.corpus import downloads
    from cruxmap.papers.web import Unfetchable

    source = Source.objects.get(pk=job.key)
    if source.file_hash or source.error:
        return
    try:
        file_hash, url = downloads.page(job, source.url)
    except Unfetchable as error:
        _turn_away(job, source, str(error))
        return
    with job.recording():
        Source.objects.filter(pk=source.pk).update(file_hash=file_hash, url=folding.one_line(url))
        enqueue("read-source", source.pk, f"Reading {source.name}")


def read_source(job: Job) -> Steps:
    source = Source.objects.get(pk=job.key)
    if source.paper or source.error or source.entries is not None:
        return
    name = readers.name_at(source.url) if source.url else source.name
    try:
        found = yield from aside(partial(_read, source, name))
        if isinstance(found, Parsed):
            if source.version_of_id:
                raise Unreadable("it is a bibliography, not the text of a paper.")
            bibliographies.shelve(job, source, found)
            return
    except Unreadable as error:
        _turn_away(job, source, str(error).removeprefix(f"{name}: "))
    except FileNotFoundError:
        _turn_away(job, source, "it is missing from the data folder. Add it again.")
    else:
        with job.recording():
            _shelve(Actor(source.added_by, batch=source.batch), source, found, name)


def _read(source: Source, name: str) -> Parsed | Reading:
    data = files.load(source.file_hash)
    if parsed := entries.parse(data, name):
        return parsed
    beside = {known_as: files.load(stored) for known_as, stored in source.companions.items()}
    return readers.read(data, name, beside, source.url)


def _turn_away(job: Job, source: Source, cause: str) -> None:
    """Record why a source was refused, and keep none of its files that nothing else needs."""
    error = folding.one_line(f"{source.name}: {cause}")
    with job.recording():
        Source.objects.filter(pk=source.pk).update(error=error, file_hash="", companions={})
        for stored in {source.file_hash, *source.companions.values()} - {""}:
            if not holdings.is_needed(stored):
                files.delete(stored)


def _shelve(actor: Actor, source: Source, reading: Reading, name: str) -> None:
    kind = source.kind or (Paper.Kind.RESEARCH if reading.format == "pdf" else Paper.Kind.ESSAY)
    record = describe(reading, name, kind, source.url)
    record = replace(record, identifiers=(*record.identifiers, *_addresses(source)))
    last_event = Event.objects.values_list("pk", flat=True).last() or 0
    if source.version_of:
        found = Recognised(library.by_citekey(source.version_of.citekey), is_given=True)
    else:
        found = recognise(record, reading, name, source.file_hash)
    was_listed = bool(found.paper and not found.paper.withdrawn_at)
    if paper := found.paper:
        _take_up(actor, paper, source)
        if source.url:
            learn(actor, paper, reading, source.url)
    else:
        paper = library.create(actor, record, kind, library_only=source.library_only or None)
    previous, held = documents.current(paper), documents.held(paper, reading, source.file_hash)
    is_new = documents.attach(actor, paper, reading, name, source.file_hash)
    document = held or documents.versions(paper)[0]
    if source.version_of or (held and _is_wanted_back(source, held, previous, reading)):
        documents.make_current(actor, document)
    works = record.identifiers if is_new else _addresses(source)
    if source.version_of and paper.record.catalogue_ids:
        # If it was the wrong file, the paper must not keep another work's identifier.
        works = [work for work in works if work.scheme == TEXT]
    library.add_identifiers(actor, paper, works)
    notices = [reading.notice, _tell(found, document, previous, bool(held))]
    if found.alike:
        notices.append(_ask(actor, found.alike, paper, found.reason))
    if not held:
        notices.append(private_drafts.protect(actor, document))
    if others := private_drafts.made_private(actor, last_event).exclude(pk=paper.pk):
        keys = ", ".join(other.citekey for other in others)
        notices.append(f"Now private too, for sharing much of its text: {keys}.")
    paper.refresh_from_db()
    if not settings.LIBRARY_ONLY:
        lookup.complete([paper])
    source.paper, source.notice = paper, " ".join(filter(None, notices))
    source.already_there = was_listed and not is_new and documents.current(paper) == previous
    source.save()


def _is_wanted_back(source: Source, held: Document, now: Document | None, reading: Reading) -> bool:
    """Whether adding an earlier version again makes it current."""
    # A marked-up copy is added for its highlights, and a scan pushes nothing aside.
    if not held.text or (reading.highlights and held.file_hash != source.file_hash):
        return False
    # A folder that holds both versions can be added twice and change nothing.
    later = Source.objects.filter(batch=source.batch, pk__gt=source.pk)
    return not (now and later.filter(file_hash=now.file_hash).exists())


def _tell(found: Recognised, document: Document, previous: Document | None, is_held: bool) -> str:
    """What became of the text of a paper that the library had."""
    key, earlier = document.paper.citekey, "The paper's page lists its versions."
    if previous and previous != document and document.current:
        was = "is again" if is_held else "is now"
        how = "" if is_held or found.is_given else "Taken for a revision: "
        return f"{how}{document} {was} the text of {key}, in place of {previous}. {earlier}"
    if not document.current:
        return f"It is kept as a version of {key}, whose text is still {previous}. {earlier}"
    if found.is_guess:
        return f"Taken for the text of {key}, which had none, by its title or its quoted passages."
    return ""


def _ask(actor: Actor, alike: Paper, paper: Paper, reason: str) -> str:
    if alike.withdrawn_at:
        return ""
    merging.pair(actor, alike, paper, reason)
    return (
        f"It is like {alike.citekey}, but not surely a revision of it, so it is a paper of its "
        "own. If they are one work, merge them under Review, and choose the current version."
    )


def _take_up(actor: Actor, paper: Paper, source: Source) -> None:
    """Apply what was said of a source to the paper that it turned out to be."""
    # First, since each of the other changes can start a look-up.
    if source.library_only:
        library.change(actor, paper, {"library_only": True})
    editing.restore(actor, paper)
    editing.edit(actor, paper, kind=source.kind or paper.kind)


def _addresses(source: Source) -> list[WorkId]:
    """The address that was given, and the one that it led to."""
    given = (source.name, source.url) if source.url else ()
    return list(dict.fromkeys(map(identifiers.web_address, given)))


def _source(actor: Actor, name: str, **values: object) -> Source:
    return Source.objects.create(
        batch=actor.batch, added_by=actor.name, name=folding.one_line(name), **values
    )
