"""Whether quotes, citations and search chunks are the words that stand at their offsets."""

from collections.abc import Iterator

from django.db.models import QuerySet

from corpus.models import Chunk, Citation, Document, Passage
from cruxcore.batches import batched
from cruxcore.text import normalize
from cruxmap.maintenance.verify.problem import Problem
from cruxmap.maintenance.verify.search import REINDEX

# Texts held in memory at once.
_BATCH = 50
_REQUOTE = "Compare it with the original file, and quote the passage again or restore a backup."


def problems() -> Iterator[Problem]:
    adrift = Passage.objects.filter(document=None, state=Passage.State.EXACT)
    for pk, citekey in adrift.values_list("pk", "paper__citekey"):
        yield Problem("quotes", f"Passage {pk} of {citekey} is placed, but in no text.", _REQUOTE)
    ids = list(Document.objects.values_list("pk", flat=True))
    for batch in batched(ids, _BATCH):
        texts = dict(Document.objects.filter(pk__any=batch).values_list("pk", "text"))
        yield from _quotes(Passage.objects.filter(document__any=batch), texts)
        yield from _citations(Citation.objects.filter(document__any=batch), texts)
        yield from _chunks(Chunk.objects.filter(document__any=batch), texts)


def _quotes(rows: QuerySet[Passage], texts: dict[int, str]) -> Iterator[Problem]:
    columns = ("document", "start", "end", "quote", "prefix", "suffix", "fingerprint")
    for pk, citekey, *place in rows.values_list("pk", "paper__citekey", *columns):
        document, start, end, quote, prefix, suffix, fingerprint = place
        text = texts[document]
        if start is None or end is None or end > len(text) or text[start:end] != quote:
            fault = f"is not the text at characters {start} to {end}"
        elif not (text.endswith(prefix, 0, start) and text.startswith(suffix, end)):
            fault = "has other words around it than it recorded"
        elif normalize.fingerprint(quote) != fingerprint:
            fault = "does not match its fingerprint"
        else:
            continue
        yield Problem("quotes", f"Passage {pk} of {citekey} {fault}.", _REQUOTE)


def _citations(rows: QuerySet[Citation], texts: dict[int, str]) -> Iterator[Problem]:
    columns = ("pk", "citing__citekey", "document", "start", "end", "text")
    for pk, citekey, document, start, end, words in rows.order_by().values_list(*columns):
        if normalize.one_line(texts[document][start:end]) != words:
            yield Problem(
                "citations",
                f"Citation {pk} in {citekey} is not the text at characters {start} to {end}.",
            )


def _chunks(rows: QuerySet[Chunk], texts: dict[int, str]) -> Iterator[Problem]:
    columns = ("paper__citekey", "document", "start", "end", "text")
    stale = {
        citekey
        for citekey, document, start, end, words in rows.values_list(*columns)
        if texts[document][start:end] != words
    }
    for citekey in sorted(stale):
        yield Problem("search", f"The index holds other words than the text of {citekey}.", REINDEX)
