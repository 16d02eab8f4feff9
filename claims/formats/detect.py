"""Which format a file is in. Its content decides, and its name only settles doubt."""

from pathlib import PurePath

from claims.formats import aif, argdown, integrity, kialo, native
from claims.formats.conversion import Converted
from cruxcore import limits, sandbox
from cruxcore.errors import Invalid, Unreadable
from cruxcore.text.decoding import decode

_READABLE = "a Cruxmap debate file, Argdown, AIF JSON or Kialo's text export"


def read(data: bytes, name: str) -> Converted:
    """Raises `Unreadable`, with the file's name and the cause."""
    try:
        limits.check_size(len(data))
    except Unreadable as error:
        raise Unreadable(f"{name}: {error}") from error
    try:
        return sandbox.call(_read, data, name, seconds=limits.reading_seconds(len(data)))
    except sandbox.Stopped as error:
        raise Unreadable(f"{name}: {error}") from error


def _read(data: bytes, name: str) -> Converted:
    suffix = PurePath(name).suffix.lower()
    try:
        text = decode(data)
    except Unreadable as error:
        cause = str(error).partition(". ")[0].rstrip(".")
        raise Unreadable(f"{name}: {cause}. Choose {_READABLE}.") from error
    # The native format is given the bytes: decoding tidies the text, and would alter quotes.
    if native.looks_like(text) or not text.strip():
        return Converted(native.parse(data, name), [])
    is_object = text.lstrip().startswith("{")
    if is_object and aif.looks_like(text):
        converted = aif.read(text, name)
    elif not is_object and kialo.looks_like(text):
        converted = kialo.read(text, name)
    elif not is_object and (argdown.looks_like(text) or suffix in (".argdown", ".ad")):
        converted = argdown.read(text, name)
    elif is_object or suffix == ".json":
        return Converted(native.parse(data, name), [])
    else:
        raise Unreadable(f"{name}: it is not {_READABLE}.")
    try:
        integrity.check(converted.file)
    except Invalid as error:
        raise native.refusal(name, error) from error
    return converted
