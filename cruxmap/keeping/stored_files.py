"""The library's files, as a backup and a restore see them."""

import re
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Model

from cruxmap.corpus import files
from cruxmap.keeping.archive import Archive

_NAME = re.compile("[0-9a-f]{64}")


def listed() -> set[str]:
    """All that the store holds. A file that only a waiting job knows of is among them."""
    try:
        folders = [f for f in default_storage.listdir("")[0] if re.fullmatch("[0-9a-f]{2}", f)]
    except FileNotFoundError:
        return set()
    return {
        name
        for folder in folders
        for name in default_storage.listdir(folder)[1]
        if _NAME.fullmatch(name) and name.startswith(folder)
    }


def of_documents(tables: Mapping[str, type[Model]]) -> set[str]:
    if not (documents := tables.get("corpus_document")):
        return set()
    return set(filter(_NAME.fullmatch, documents._base_manager.values_list("file_hash", flat=True)))


def size(names: Iterable[str]) -> int:
    return sum(default_storage.size(files.place(name)) for name in names)


def exists(name: str) -> bool:
    return default_storage.exists(files.place(name))


def delete(names: Iterable[str]) -> None:
    for name in names:
        # A file too many does no harm.
        with suppress(OSError):
            files.delete(name)


def add(archive: Archive, undo: ExitStack) -> None:
    """Store the archive's files, and mend damaged copies. `undo` takes the new ones out again."""
    for name, said in archive.manifest.files.items():
        if is_new := not exists(name):
            undo.callback(delete, [name])
        with archive.file(name) as member:
            if said.sha256 == name:
                files.store(member.read())
            elif is_new:
                # What is left of a damaged file may still be of use.
                default_storage.save(files.place(name), ContentFile(member.read()))
