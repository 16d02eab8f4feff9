"""Which paper a file is the text of. It errs towards "a new one": a wrong join hides a text."""

from cruxmap import folding
from cruxmap.corpus import anchors, documents
from cruxmap.corpus.models import Document, Passage
from cruxmap.corpus.readers.reading import Reading
from cruxmap.papers import library
from cruxmap.papers.models import Paper, title_key
from cruxmap.papers.record import Record

_SHINGLE = 5
_PROBES = 6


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
    stored = Document.objects.filter(current=True, paper__merged_into=None)
    named = stored.filter(file_name=name) | stored.filter(paper__title_key=title_key(record.title))
    return next((d.paper for d in named if _mostly_same(d.text, reading.text)), None)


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
    essays = Paper.objects.filter(kind=Paper.Kind.ESSAY, passages__state=Passage.State.WAITING)
    for essay in essays.distinct():
        prints = list(essay.passages.values_list("fingerprint", flat=True))
        probes = prints[:: max(len(prints) // _PROBES, 1)][:_PROBES]
        if sum(bool(haystack.find_fingerprint(probe)) for probe in probes) > _PROBES // 2:
            return essay
    return None


def _mostly_same(first: str, second: str) -> bool:
    ours, theirs = _shingles(first), _shingles(second)
    return bool(ours and theirs) and len(ours & theirs) > min(len(ours), len(theirs)) / 2


def _shingles(text: str) -> set[tuple[str, ...]]:
    words = folding.words(text)
    return {tuple(words[i : i + _SHINGLE]) for i in range(len(words) - _SHINGLE + 1)}
