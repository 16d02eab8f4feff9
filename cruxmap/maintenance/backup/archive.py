"""Opening an untrusted archive. No name in it is ever used as a path."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import ValidationError

from cruxcore.errors import Unreadable
from cruxcore.history.log import EXAMPLE
from cruxmap import __version__
from cruxmap.maintenance.backup import manifest, schema
from cruxmap.maintenance.backup.manifest import Manifest

# About 500,000 files.
_LARGEST_MANIFEST = 100 * 2**20
# Of one row or one file, which is held in memory.
_MOST_BYTES = 2**30
# `backup` compresses lightly, and so cannot pack even a run of one letter as tightly as this.
_TIGHTEST = 300
_BLOCK = 2**20
_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)


class Archive:
    """One whose every byte has been checked against its manifest."""

    def __init__(self, path: Path, zipped: ZipFile) -> None:
        self.path, self._zip = path, zipped
        self._check_packing()
        self.manifest = self._read_manifest()
        self._check_members()

    def rows(self, table: str) -> Iterator[list[Any]]:
        said, count = self.manifest.tables[table], 0
        # A member's own buffer is so small that most lines would be put together in Python.
        packed: Any = self._zip.open(manifest.table_path(table))
        with BufferedReader(packed, _BLOCK) as member:
            while line := member.readline(_MOST_BYTES):
                count += 1
                row = json.loads(line)
                if not isinstance(row, list) or len(row) != len(said.columns):
                    raise ValueError(f"row {count} does not have {len(said.columns)} values")
                yield row
        if count != said.rows:
            raise ValueError(f"it has {count} rows, and should have {said.rows}")

    def file(self, name: str) -> IO[bytes]:
        return self._zip.open(manifest.file_path(name))

    def _check_packing(self) -> None:
        members = self._zip.infolist()
        if any(m.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for m in members):
            raise _foreign(self.path)
        if sum(m.file_size for m in members) > _TIGHTEST * self.path.stat().st_size:
            raise damaged(self.path, f"it would unpack to more than {_TIGHTEST} times its size")

    def _read_manifest(self) -> Manifest:
        said = _claim(self._zip)
        if said is None:
            raise _foreign(self.path)
        if isinstance(version := said.get("version"), int) and version > manifest.VERSION:
            raise self._too_new(f"its format is version {version}")
        try:
            read = Manifest.model_validate(said)
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"]))
            raise damaged(self.path, f"its manifest is wrong at {place!r:.100}") from error
        if unknown := schema.unknown(read.migrations):
            raise self._too_new(f"release {read.program}, with the migration {unknown[0]}")
        return read

    def _check_members(self) -> None:
        expected = self.manifest.members()
        # Zipping an unpacked archive again adds entries for its folders.
        held = {m.filename: m for m in self._zip.infolist() if not m.filename.endswith("/")}
        if strays := held.keys() - {manifest.NAME, *expected}:
            raise damaged(self.path, f"it holds {min(strays)!r:.100}, which is no part of a backup")
        if any(file.size > _MOST_BYTES for file in self.manifest.files.values()):
            raise damaged(self.path, "it holds a file of more than 1 GB")
        for name, said in expected.items():
            if name not in held:
                raise damaged(self.path, f"{name} is missing")
            if held[name].file_size != said.size:
                raise damaged(self.path, f"{name} has the wrong size")
            with self._zip.open(name) as member:
                if _digest(member) != said.sha256:
                    raise damaged(self.path, f"{name} does not match its hash")

    def _too_new(self, detail: str) -> Unreadable:
        return Unreadable(
            f"{self.path} was made by a newer Cruxmap ({detail}). This is {__version__}: "
            "upgrade it, then restore."
        )


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    with ExitStack() as stack:
        try:
            archive = Archive(path, stack.enter_context(ZipFile(path)))
        except OSError as error:
            raise Unreadable(f"{path} cannot be read: {error.strerror or error}.") from error
        except _DAMAGE as error:
            with path.open("rb") as file:
                if file.read(2) != b"PK":
                    raise _foreign(path) from error
            raise damaged(path, "it was cut short or altered") from error
        yield archive


class Summary(NamedTuple):
    """What an archive says that it holds. Its hashes have not been checked."""

    held: set[str]
    # The files that are absent from it, or were damaged before it was made.
    lacking: set[str]
    # Whether there is more in it than a first start makes.
    has_work: bool
    # The time of its first event, which tells one library from another. Empty if it has none.
    origin: str


def summary(path: Path) -> Summary | None:
    """None if the archive is too damaged, or too new, to say."""
    try:
        with ZipFile(path) as zipped:
            said = Manifest.model_validate(_claim(zipped))
            lacking = {*said.absent_files, *said.damaged_files()}
            held = said.files.keys() - lacking
            return Summary(held, lacking, _has_work(zipped, said), _origin(zipped, said))
    except (*_DAMAGE, LookupError, TypeError):
        return None


def _has_work(zipped: ZipFile, said: Manifest) -> bool:
    if "corpus_source" in said.tables and said.tables["corpus_source"].rows:
        return True
    if not (events := said.tables.get("history_event")):
        return False
    method = events.columns.index("method")
    with zipped.open(manifest.table_path("history_event")) as member:
        lines = iter(lambda: member.readline(_MOST_BYTES), b"")
        return any(json.loads(line)[method] != EXAMPLE for line in lines)


def _origin(zipped: ZipFile, said: Manifest) -> str:
    if not (events := said.tables.get("history_event")) or not events.rows:
        return ""
    with zipped.open(manifest.table_path("history_event")) as member:
        return str(json.loads(member.readline(_MOST_BYTES))[events.columns.index("time")])


def is_backup(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with ZipFile(path) as zipped:
            return _claim(zipped) is not None
    except _DAMAGE:
        return False


def _digest(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while block := file.read(_BLOCK):
        digest.update(block)
    return digest.hexdigest()


def damaged(path: Path, cause: str) -> Unreadable:
    return Unreadable(f"{path} is damaged: {cause}. Nothing was changed.")


def _foreign(path: Path) -> Unreadable:
    return Unreadable(f"{path} is not a backup that `cruxmap backup` wrote.")


def _claim(zipped: ZipFile) -> dict[str, Any] | None:
    """The manifest, unchecked, if it says that this is a backup."""
    if manifest.NAME not in zipped.namelist():
        return None
    with zipped.open(manifest.NAME) as member:
        said = json.loads(member.read(_LARGEST_MANIFEST))
    return said if isinstance(said, dict) and said.get("format") == manifest.FORMAT else None
