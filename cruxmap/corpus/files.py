"""The store of original files. A file is named by its hash, so it is only ever stored once."""

import hashlib

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage


def store(data: bytes) -> str:
    digest = hashlib.sha256(data).hexdigest()
    name = _name(digest)
    if default_storage.exists(name):
        if default_storage.size(name) == len(data):
            return digest
        # Left half-written by a crash or a full disk.
        default_storage.delete(name)
    saved = default_storage.save(name, ContentFile(data))
    if saved != name:
        # Another process stored the same bytes in the same moment.
        default_storage.delete(saved)
    return digest


def load(digest: str) -> bytes:
    with default_storage.open(_name(digest)) as file:
        return bytes(file.read())


def delete(digest: str) -> None:
    default_storage.delete(_name(digest))


def _name(digest: str) -> str:
    return f"{digest[:2]}/{digest}"
