"""The PDFs that a bibliography on this computer points to.

Only the command line follows these paths: in an upload they would name the server's files.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from corpus.readers import bibliography_file
from cruxcore import limits
from cruxcore.errors import Unreadable
from papers.bibliography.entry import Problem

_ENDNOTE = "internal-pdf://"


class Attachments(NamedTuple):
    # By the path that the entry gives.
    found: dict[str, Path]
    problems: list[Problem]


def of(export: Path, data: bytes) -> Attachments:
    """Each entry's first PDF that is there, since a paper has one text."""
    attached = Attachments({}, [])
    parsed = None
    # Without its zero bytes, UTF-16 reads as ASCII does.
    if not data.startswith(b"%PDF-") and b".pdf" in data.replace(b"\0", b"").lower():
        # The job that reads the file reports what is wrong with it.
        with suppress(Unreadable):
            parsed = bibliography_file.parse(data, export.name)
    for entry in parsed.entries if parsed else ():
        places = ((path, at) for path in entry.files for at in _places(export.parent, path))
        if found := next((place for place in places if _is_pdf(place[1])), None):
            attached.found[found[0]] = found[1].resolve()
        elif entry.files:
            cause = _why_not(export.parent, entry.files[0])
            message = f"{entry.files[0]} was not attached: {cause}"
            attached.problems.append(Problem(entry.line, message))
    return attached


def _places(folder: Path, path: str) -> Iterator[Path]:
    if path.startswith(_ENDNOTE):
        within = path.removeprefix(_ENDNOTE)
        yield from (store / within for store in (folder / "PDF", *folder.glob("*.Data/PDF")))
    else:
        yield folder / path
        # Mendeley leaves off the first slash.
        yield Path("/", path)


def _why_not(folder: Path, path: str) -> str:
    try:
        for place in _places(folder, path):
            with suppress(OSError, ValueError):
                limits.check_size(place.stat().st_size)
    except Unreadable as error:
        return str(error)
    return "there is no readable PDF at that path."


def _is_pdf(path: Path) -> bool:
    with suppress(OSError, ValueError):
        if path.is_file() and path.stat().st_size <= limits.FILE:
            with path.open("rb") as file:
                return file.read(1024).lstrip().startswith(b"%PDF-")
    return False
