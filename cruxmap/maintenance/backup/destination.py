"""Where a new archive goes: over the older one of its name, unless that would lose something."""

import glob
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO

from cruxcore.errors import Invalid
from cruxmap.maintenance.backup import archive
from cruxmap.maintenance.backup.archive import Summary


@contextmanager
def partial_file(given: Path) -> Iterator[tuple[IO[bytes], Path]]:
    """A hidden file beside `given`, which is deleted unless `put_in_place` has renamed it."""
    path = Path(os.path.realpath(given))
    if not _is_free(path) and not archive.is_backup(path):
        raise Invalid(f"{given} exists and is not a backup. Name a new file, such as library.zip.")
    prefix, suffix = f".{path.name}.", ".partial"
    # Left by a backup that was killed.
    for stale in path.parent.glob(f"{glob.escape(prefix)}{'?' * 8}{suffix}"):
        stale.unlink(missing_ok=True)
    handle, partial = tempfile.mkstemp(suffix, prefix, path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            yield file, Path(partial)
    finally:
        Path(partial).unlink(missing_ok=True)


def put_in_place(partial: Path, given: Path) -> Path:
    """Give a finished archive the name that was asked for, or else one beside it."""
    new = archive.summary(partial)
    assert new
    names = _names(given, "incomplete" if new.lacking else "other" if new.has_work else "empty")
    chosen = next(name for name in names if _may_replace(name, new))
    partial.replace(os.path.realpath(chosen))
    # So that the new name outlasts a power cut. Not every system lets a folder be opened.
    with suppress(OSError):
        handle = os.open(partial.parent, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
    return chosen


def _names(given: Path, word: str) -> Iterator[Path]:
    yield given
    # Beside the file that a link leads to, as a rename cannot cross disks.
    path = Path(os.path.realpath(given)) if given.is_symlink() else given
    yield path.with_stem(f"{path.stem}.{word}")
    for number in count(2):
        yield path.with_stem(f"{path.stem}.{word}-{number}")


def _is_free(path: Path) -> bool:
    return not path.exists() or (path.is_file() and not path.stat().st_size)


def _may_replace(path: Path, new: Summary) -> bool:
    if _is_free(path):
        return True
    if not archive.is_backup(path):
        return False
    if not (old := archive.summary(path)):
        # Damaged, or from a newer release: only a backup that lacks nothing is surely as good.
        return new.has_work and not new.lacking
    # As when `serve` has started afresh because the data folder's disk was not mounted.
    if old.has_work and (not new.has_work or old.origin not in ("", new.origin)):
        return False
    return not new.lacking or bool(old.lacking and not new.lacking & old.held)
