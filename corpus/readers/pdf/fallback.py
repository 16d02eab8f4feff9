"""What pypdf can get from a file: XMP metadata, and the text when PDFium has failed.

pypdf raises errors of almost any class on a damaged file, hence the broad handlers. It is slow to
import, and most files never need it.
"""

import io

from corpus.readers.pdf.glyphs import clean
from corpus.readers.pdf.layout import NEEDS_PASSWORD, Layout, Line, Page, check_length
from cruxcore.errors import Unreadable

_BROKEN = "the PDF is broken"
_DOI_PROPERTIES = ("prism:doi", "pdfx:doi", "crossmark:DOI", "dc:identifier")


def extract(data: bytes) -> Layout:
    from pypdf import PdfReader

    try:
        reader = PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise Unreadable(NEEDS_PASSWORD)
        check_length(len(reader.pages))
        pages = [_page(page.extract_text(), n) for n, page in enumerate(reader.pages)]
        metadata = {key.lstrip("/"): str(value) for key, value in (reader.metadata or {}).items()}
    except (Unreadable, MemoryError):
        raise
    except Exception as error:
        raise Unreadable(_BROKEN) from error
    if not any(page.lines for page in pages):
        raise Unreadable(_BROKEN)
    return Layout(pages, metadata, [], "This PDF is damaged, so some of its text may be missing.")


def xmp_identifiers(data: bytes) -> list[str]:
    """The values that the document's own XMP packet, not a figure's, gives as its identifier."""
    # Opening the file again is slow, and XMP is left uncompressed so that it can be looked for.
    if not any(name.encode() in data for name in _DOI_PROPERTIES):
        return []
    from pypdf import PdfReader

    try:
        xmp = PdfReader(io.BytesIO(data)).xmp_metadata
        if xmp is None:
            return []
        root = xmp.rdf_root
        nodes = [node for name in _DOI_PROPERTIES for node in root.getElementsByTagName(name)]
        return [str(node.firstChild.nodeValue or "") for node in nodes if node.firstChild] + [
            description.getAttribute(name)
            for description in root.getElementsByTagName("rdf:Description")
            for name in _DOI_PROPERTIES
        ]
    except Exception:
        return []


def _page(text: str, number: int) -> Page:
    """pypdf gives no positions, so the lines are laid out as if typed."""
    rows = [clean(row) for row in text.split("\n")]
    lines = [Line(row, number, 0, 5 * len(row), -12 * n, 10) for n, row in enumerate(rows) if row]
    return Page(lines, -12 * len(rows) - 72, 72)
