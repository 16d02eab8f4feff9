"""Turn a file into a `Reading`. Its content decides the format, and its name only settles doubt.

A reader is imported when a file needs it, since some of their libraries are slow to load.
"""

import re
from collections.abc import Mapping
from pathlib import PurePath

from cruxmap.corpus.readers.decoding import decode
from cruxmap.corpus.readers.reading import Reading
from cruxmap.errors import Unreadable

_MARKDOWN = (".md", ".markdown", ".mdown", ".qmd", ".rmd")
_PLAIN = (".txt", ".text")
SUFFIXES = (*_PLAIN, *_MARKDOWN, ".pdf")

_LARGEST_MB = 100
LARGEST = _LARGEST_MB * 2**20
_FRONT_MATTER = re.compile(r"\s*---\n+[\w-]+:")
_MARKUP = re.compile(r"^#{1,6} \S|^```|^\[\^[^\]\s]{1,40}\]: |\]\(https?://", re.MULTILINE)
_WEB_PAGE = re.compile(r"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!--.{0,500}?-->\s*)?<(?:!doctype )?html\b")


def companions(data: bytes, name: str) -> list[str]:
    """The relative names of the files that this one refers to."""
    return []


def read(data: bytes, name: str, companions: Mapping[str, bytes] = {}, url: str = "") -> Reading:
    """Raises `Unreadable`, with the file's name and the cause.

    `companions` are files that lie beside it, by relative name; `url` is where it was fetched from.
    """
    try:
        return _read(data, PurePath(name).suffix.lower())
    except Unreadable as error:
        raise Unreadable(f"{name}: {error}") from error


def _read(data: bytes, suffix: str) -> Reading:
    if not data:
        raise Unreadable("the file is empty.")
    if len(data) > LARGEST:
        raise Unreadable(f"the file is larger than {_LARGEST_MB} MB.")
    # A PDF may have other bytes before its header, but so may an essay about PDFs.
    if data.lstrip().startswith(b"%PDF-") or (
        b"%PDF-" in data[:1024] and (suffix == ".pdf" or b"%%EOF" in data[-1024:])
    ):
        from cruxmap.corpus.readers import pdf

        return pdf.read(data)
    try:
        text = decode(data)
    except Unreadable as error:
        if suffix == ".pdf":
            raise Unreadable(f"it is not a PDF; {error}") from error
        raise
    if not text.strip():
        raise Unreadable("the file is empty but for white space.")
    if suffix == ".pdf":
        kind = "a web page" if _WEB_PAGE.match(text) else "plain text"
        raise Unreadable(f"it is not a PDF; it looks like {kind}.")
    reading = _read_text(text, suffix)
    if not reading.text:
        raise Unreadable("the file holds markup but no text.")
    return reading


def _read_text(text: str, suffix: str) -> Reading:
    if _WEB_PAGE.match(text):
        raise Unreadable("it looks like a web page. Paste its text, or save it as a PDF.")
    marked_up = _FRONT_MATTER.match(text) or (suffix not in _PLAIN and _MARKUP.search(text))
    if marked_up or suffix in _MARKDOWN:
        from cruxmap.corpus.readers import markdown

        return markdown.read(text)
    from cruxmap.corpus.readers import plain

    return plain.read(text)
