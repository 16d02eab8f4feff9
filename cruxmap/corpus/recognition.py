"""What a file says it is, and which paper it is the text of.

It errs towards "a new one": a wrong join hides a text.
"""

import re
from pathlib import PurePath

from django.db.models import Q

from cruxmap import folding
from cruxmap.corpus import anchors, documents, readers
from cruxmap.corpus.models import Document, Passage
from cruxmap.corpus.readers.reading import Reading
from cruxmap.history.log import Actor
from cruxmap.papers import library, names
from cruxmap.papers.models import Paper
from cruxmap.papers.record import TEXT, Csl, Record, WorkId
from cruxmap.papers.titles import title_key

_PROBES = 6


def describe(reading: Reading, name: str, kind: str, url: str = "") -> Record:
    """What the file says of itself. Nothing is invented: a missing title is the file's name."""
    csl: Csl = {
        "type": "document" if kind == Paper.Kind.ESSAY else "article",
        "title": reading.title or _title_from(name),
    }
    if reading.authors:
        csl["author"] = [names.split_name(author) for author in reading.authors]
    if reading.date:
        csl["issued"] = {"date-parts": [list(reading.date)]}
    if url:
        csl |= {"URL": url} | ({} if reading.format == "pdf" else {"type": "webpage"})
    works = list(reading.identifiers)
    if (fingerprint := folding.fingerprint(reading.text)) != folding.fingerprint(""):
        works.append(WorkId(TEXT, fingerprint))
    return Record(csl, tuple(works))


def learn(actor: Actor, paper: Paper, reading: Reading, url: str) -> None:
    """Fill the gaps in the record of a paper that was known only by its address."""
    if not reading.title or paper.arxiv_id or paper.doi:
        return
    if paper.title.startswith(("http://", "https://", "www.")) and "title" not in paper.corrected:
        library.change(actor, paper, {"csl": paper.csl | {"title": reading.title}})
    library.improve(actor, paper, Record(describe(reading, "", paper.kind, url).csl))


def _title_from(name: str) -> str:
    path = PurePath(name)
    stem = path.stem if path.suffix.lower() in readers.SUFFIXES else path.name
    title = folding.one_line(re.sub(r"[-_]+", " ", stem)) or "Untitled"
    return title[0].upper() + title[1:]


def recognise(record: Record, reading: Reading, name: str, file_hash: str) -> Paper | None:
    known = Document.objects.filter(file_hash=file_hash).first()
    if known:
        return library.by_citekey(known.paper.citekey)
    identified = (library.by_identifier(work) for work in record.identifiers)
    return (
        next(filter(None, identified), None)
        or _earlier_draft(record, reading, name)
        or _titled(record, reading)
        or _quoted(reading)
    )


def _earlier_draft(record: Record, reading: Reading, name: str) -> Paper | None:
    """A paper with the same file name or title, and mostly the same words."""
    titled = Paper.objects.filter(title_key=title_key(record.title))
    named = Document.objects.filter(Q(file_name=name) | Q(paper__in=titled), current=True)
    drafts = (d.paper for d in named if _mostly_same(d.text, reading.text))
    return next((paper for paper in drafts if not paper.merged_into_id), None)


def _titled(record: Record, reading: Reading) -> Paper | None:
    """A work that is cited under the file's own title, and has no text yet."""
    paper = library.match_title(record) if reading.title else None
    if not paper or documents.current(paper):
        return None
    # Notes on a paper often carry its title; the paper itself comes as a PDF.
    return paper if reading.format == "pdf" or paper.kind == Paper.Kind.ESSAY else None


def _quoted(reading: Reading) -> Paper | None:
    """An essay that a debate file quotes, when most of those quotes are in this text."""
    haystack = anchors.Haystack(reading.text)
    waiting = Passage.objects.filter(document=None, state=Passage.State.WAITING)
    for essay in Paper.objects.filter(kind=Paper.Kind.ESSAY, pk__in=waiting.values("paper")):
        prints = list(essay.passages.values_list("fingerprint", flat=True))
        probes = prints[:: max(len(prints) // _PROBES, 1)][:_PROBES]
        if sum(bool(haystack.find_fingerprint(probe)) for probe in probes) > _PROBES // 2:
            return essay
    return None


def _mostly_same(first: str, second: str) -> bool:
    ours, theirs = set(folding.shingles(first)), set(folding.shingles(second))
    return bool(ours and theirs) and len(ours & theirs) > min(len(ours), len(theirs)) / 2
