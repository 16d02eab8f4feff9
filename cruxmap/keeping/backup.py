"""Writing the whole library to one archive, while it is in use."""

import base64
import glob
import hashlib
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, time, timedelta
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.db.models import Model
from django.utils import timezone
from django.utils.duration import duration_iso_string

from cruxmap import __version__
from cruxmap.corpus import files
from cruxmap.errors import CruxmapError, Invalid
from cruxmap.keeping import archive, manifest, rows, schema, stored_files
from cruxmap.keeping.manifest import Manifest, Member, Table

# No migration touches a file, so an upgrade does not wait for more than this to be copied.
_MOST_BYTES_BEFORE_UPGRADE = 200 * 2**20


def write(path: Path, with_files: bool = True) -> Manifest:
    """Whatever goes wrong, `path` is either as it was or the whole new archive."""
    try:
        with _replacing(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
            made = _fill(zipped, with_files)
    except OSError as error:
        cause = error.strerror or error
        raise CruxmapError(f"The backup {path} could not be written: {cause}.") from error
    return made


def before_upgrade() -> tuple[Path, Manifest]:
    """Named for the schema, so that a start which fails again and again leaves one copy."""
    migrations = schema.applied()
    digest = hashlib.sha256(" ".join(migrations).encode()).hexdigest()[:8]
    path = folder() / f"before-upgrade-{len(migrations)}-{digest}.zip"
    small = stored_files.size(stored_files.listed()) <= _MOST_BYTES_BEFORE_UPGRADE
    return path, write(path, with_files=small)


def folder() -> Path:
    """For the backups that Cruxmap makes unasked."""
    path: Path = settings.HOME / "backups"
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def _fill(zipped: ZipFile, with_files: bool) -> Manifest:
    with rows.snapshot():
        migrations, made_at = schema.applied(), timezone.now()
        models = schema.tables(migrations)
        tables = {name: _add_table(zipped, name, model) for name, model in models.items()}
        names = stored_files.of_documents(models)
    # A file is stored before its row and never changes, so the store now has the snapshot's.
    names |= stored_files.listed()
    saved = {n: file for n in sorted(names) if with_files and (file := _add_file(zipped, n))}
    made = Manifest(
        program=__version__,
        made_at=made_at,
        migrations=migrations,
        tables=tables,
        files=saved,
        absent_files=sorted(names - saved.keys()),
    )
    zipped.writestr(manifest.NAME, made.model_dump_json(indent=1))
    return made


def _add_table(zipped: ZipFile, name: str, model: type[Model]) -> Table:
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text).encode
    digest, size, count = hashlib.sha256(), 0, 0
    with zipped.open(manifest.table_path(name), "w", force_zip64=True) as member:
        for row in rows.read(model):
            line = f"{encode(row)}\n".encode()
            digest.update(line)
            size += member.write(line)
            count += 1
    return Table(
        size=size,
        sha256=digest.hexdigest(),
        columns=list(rows.fields(model)),
        rows=count,
        last_id=rows.last_id(model),
    )


def _as_text(value: object) -> str:
    """In the form that the value's field reads. Django's own encoder drops microseconds."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    if isinstance(value, date | time):
        return value.isoformat()
    return duration_iso_string(value) if isinstance(value, timedelta) else str(value)


def _add_file(zipped: ZipFile, name: str) -> Member | None:
    try:
        data = files.load(name)
    except (OSError, CruxmapError) as error:
        if not stored_files.exists(name):
            return None
        # A store that is out of order must not put a poor backup in the place of a good one.
        raise CruxmapError(
            f"No backup was made: the file {name} cannot be read: {error}"
        ) from error
    # Not compressed, as most are PDFs.
    zipped.writestr(ZipInfo(manifest.file_path(name)), data)
    return Member(size=len(data), sha256=hashlib.sha256(data).hexdigest())


@contextmanager
def _replacing(given: Path) -> Iterator[IO[bytes]]:
    path = Path(os.path.realpath(given))
    if path.exists() and not (
        path.is_file() and (not path.stat().st_size or archive.is_backup(path))
    ):
        raise Invalid(f"{given} exists and is not a backup. Name a new file, such as library.zip.")
    prefix, suffix = f".{path.name}.", ".partial"
    # Left by a backup that was killed.
    for stale in path.parent.glob(f"{glob.escape(prefix)}{'?' * 8}{suffix}"):
        stale.unlink(missing_ok=True)
    handle, partial = tempfile.mkstemp(suffix, prefix, path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)
    # So that the new name outlasts a power cut. Not every system lets a folder be opened.
    with suppress(OSError):
        handle = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
