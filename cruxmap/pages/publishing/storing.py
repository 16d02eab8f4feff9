"""Putting a site in a folder or a zip.

A site lists its own files. That marks a folder as ours, and lets the next site replace exactly
those, leaving whatever the person keeps beside them, such as a Git repository.
"""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from cruxcore.errors import Invalid
from cruxmap.pages.publishing.site import File

LIST = "cruxmap-site.txt"
_HEADING = "Published by Cruxmap. Publishing here again replaces these files, and no others:"
_WORK = ".cruxmap-unfinished-"


def to_zip(files: Iterable[File], stream: IO[bytes], top: str) -> None:
    with ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        for name, content in _listed(files):
            archive.writestr(f"{top}/{name}", content)


def to_folder(files: Iterable[File], folder: Path) -> list[str]:
    """Returns the names written. After a failure the folder holds what it held before."""
    try:
        old = _earlier(folder)
        folder.mkdir(parents=True, exist_ok=True)
        # Inside the folder, as only there is a rename sure to stay on one file system.
        work = Path(mkdtemp(prefix=_WORK, dir=folder))
        new: list[str] = []
        try:
            for name, content in _listed(files):
                (work / "new" / name).parent.mkdir(parents=True, exist_ok=True)
                (work / "new" / name).write_bytes(content)
                new.append(name)
            _exchange(folder, work, old, new)
        finally:
            shutil.rmtree(work, ignore_errors=True)
            _remove_empty_folders(folder, [*old, *new])
    except OSError as error:
        raise Invalid(f"Cannot publish to {folder}: {error.strerror or error}.") from error
    return new


def _listed(files: Iterable[File]) -> Iterator[File]:
    names = []
    for file in files:
        names.append(file.name)
        yield file
    yield File(LIST, "\n".join([_HEADING, *sorted(names), ""]).encode())


def _earlier(folder: Path) -> list[str]:
    """The files of the site that is there."""
    if not folder.exists() or all(entry.name.startswith(_WORK) for entry in folder.iterdir()):
        return []
    listing = folder / LIST
    lines = listing.read_text("utf-8", "replace").splitlines() if listing.is_file() else []
    if lines[:1] != [_HEADING]:
        raise Invalid(
            f"{folder} is not empty, and holds no site that Cruxmap published. "
            "Choose a new or empty folder."
        )
    names = dict.fromkeys([*lines[1:], LIST])
    return [name for name in names if (folder / name).is_file() and _is_inside(folder, name)]


def _is_inside(folder: Path, name: str) -> bool:
    path = Path(name)
    plain = not path.is_absolute() and ".." not in path.parts
    return plain and (folder / path).parent.resolve().is_relative_to(folder.resolve())


def _exchange(folder: Path, work: Path, old: list[str], new: list[str]) -> None:
    for name in sorted(set(new) - set(old)):
        if (folder / name).exists() or not _is_inside(folder, name):
            raise Invalid(f"{folder / name} is in the way, and is not Cruxmap's. Move it first.")
    moves = [(folder / name, work / "old" / name) for name in old]
    moves += [(work / "new" / name, folder / name) for name in new]
    with ExitStack() as undo:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            undo.callback(_move_back, source, target)
            source.rename(target)
        undo.pop_all()


def _move_back(source: Path, target: Path) -> None:
    if not source.exists():
        target.rename(source)


def _remove_empty_folders(folder: Path, names: list[str]) -> None:
    parents = {parent for name in names for parent in Path(name).parents[:-1]}
    for parent in sorted(parents, reverse=True):
        with suppress(OSError):
            (folder / parent).rmdir()
