"""Read a PDF."""

import pypdfium2 as pdfium

from cruxmap.corpus.readers.reading import Reading
from cruxmap.errors import Unreadable
from cruxmap.folding import storable


def read(data: bytes) -> Reading:
    try:
        with pdfium.PdfDocument(data) as document:
            texts = [storable(page.get_textpage().get_text_range()) for page in document]
            title = document.get_metadata_value("Title")
    except pdfium.PdfiumError as error:
        raise Unreadable("it is broken or needs a password") from error
    starts = tuple(sum(len(text) + 2 for text in texts[:n]) for n in range(len(texts)))
    return Reading("pdf", "\n\n".join(texts), title if title != "untitled" else None, pages=starts)
