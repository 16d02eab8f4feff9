"""The store of original files. A file is named by its hash, so it is only ever stored once."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

_SECONDS_TO_WRITE = 3600


def store(data: bytes) -> str:
    """When this returns the whole file is in the store, so a row may name it."""
    digest = hashlib.sha256(data).hexdigest()
    name = place(digest)
    # A damaged copy is mended by adding the file again.
    if not (default_storage.exists(name) and load(digest) == data):
        (_write if isinstance(default_storage, FileSystemStorage) else _upload)(name, data)
    return digest


def load(digest: str) -> bytes:
    with default_storage.open(place(digest)) as file:
        return bytes(file.read())


def delete(digest: str) -> None:
    default_storage.delete(place(digest))


def sweep() -> None:
    """Delete the drafts of processes that were killed while they wrote."""
    if isinstance(default_storage, FileSystemStorage):
        for draft in Path(default_storage.location).glob("*/*.part"):
            with suppress(OSError):
                if draft.stat().st_mtime < time.time() - _SECONDS_TO_WRITE:
                    draft.unlink()


def place(digest: str) -> str:
    """The file's name in the storage."""
    return f"{digest[:2]}/{digest}"


def _write(name: str, data: bytes) -> None:
    """Django writes in place and never syncs, so a crash or a full disk would leave half a file."""
    path, draft = Path(default_storage.path(name)), f"{name}.{uuid4().hex[:8]}.part"
    try:
        written = Path(default_storage.path(default_storage.save(draft, ContentFile(data))))
        _sync(written, os.O_RDWR)
        written.replace(path)
    finally:
        default_storage.delete(draft)
    for folder in path.parents[:2]:
        # Windows and some network file systems cannot sync a folder.
        with suppress(OSError):
            _sync(folder, os.O_RDONLY)


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _upload(name: str, data: bytes) -> None:
    """An object store shows a file only once it is whole."""
    if default_storage.exists(name):
        default_storage.delete(name)
    saved = default_storage.save(name, ContentFile(data))
    if saved != name:
        # Another process stored the same bytes in the same moment.
        default_storage.delete(saved)
