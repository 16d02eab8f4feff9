"""Validated field types for a debate file."""

import math
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from cruxcore import limits
from cruxcore.text.normalize import one_line, storable

_NAME_LISTS = {
    *("author", "editor", "translator", "container-author", "collection-editor", "compiler"),
    *("composer", "contributor", "director", "editorial-director", "illustrator", "interviewer"),
    *("original-author", "recipient", "reviewed-author", "chair", "curator", "organizer"),
}
_NAME_PARTS = {"family", "given", "literal", "suffix", "dropping-particle", "non-dropping-particle"}
_DATES = {"issued", "accessed", "submitted", "event-date", "original-date", "available-date"}
_TEXTS = {"type", "title", "abstract", "container-title", "publisher", "DOI", "URL", "genre"}


def _line(value: str) -> str:
    text = one_line(value)
    if not text:
        raise ValueError("it is empty")
    if len(text) > limits.LINE:
        raise ValueError(f"it has {len(text):,} characters; at most {limits.LINE:,} fit")
    return text


def _citekey(value: str) -> str:
    if any(c.isspace() or c in ',{}"\\%#?<>' or not c.isprintable() for c in value):
        raise ValueError('a citekey cannot hold spaces or any of , { } " \\ % # ? < >')
    if {"", ".", ".."} & set(value.split("/")):
        raise ValueError("a citekey needs a word on each side of a slash")
    return value


def _csl(csl: dict[str, Any]) -> dict[str, Any]:
    for field, value in csl.items():
        fits, wanted = _shape(field, value)
        if not fits:
            raise ValueError(f'"{field}" must be {wanted}')
    return csl


def _shape(field: str, value: Any) -> tuple[bool, str]:
    """Whether a CSL field has a shape that pages and bibliographies can use, and that shape."""
    if field in _DATES:
        return _is_date(value), 'a date such as {"date-parts": [[2024, 5]]}'
    if field in _TEXTS:
        return isinstance(value, str), "a text"
    if field == "custom":
        fits = isinstance(value, dict) and all(_is_custom(*item) for item in value.items())
        return fits, "an object whose arXiv, journal and licence entries are texts"
    if field in _NAME_LISTS:
        fits = isinstance(value, list) and all(map(_is_name, value))
        return fits, 'a list of names such as {"family": "Roy", "given": "Mia"}'
    if isinstance(value, list):
        return all(_is_plain(item) or _is_name(item) for item in value), "a flat list"
    return _is_plain(value), "a text or a number"


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))


def _is_custom(key: str, value: Any) -> bool:
    if key == "arxiv_version":
        return isinstance(value, int)
    return isinstance(value, str) or not key.startswith(("arxiv_", "journal_ref", "licence"))


def _is_name(name: Any) -> bool:
    return isinstance(name, dict) and all(
        isinstance(value, str) for part, value in name.items() if part in _NAME_PARTS
    )


def _is_date(date: Any) -> bool:
    ends = date.get("date-parts", []) if isinstance(date, dict) else None
    return isinstance(ends, list) and all(
        isinstance(parts, list) and all(isinstance(part, int | str) for part in parts)
        for parts in ends
    )


Id = Annotated[str, Field(min_length=1, max_length=100)]
Citekey = Annotated[str, Field(min_length=1, max_length=190), AfterValidator(_citekey)]
Line = Annotated[str, AfterValidator(_line)]
Text = Annotated[str, AfterValidator(storable)]
Fingerprint = Annotated[str, Field(pattern=r"^[1-9][0-9]{0,6}:[0-9a-f]{20}$")]
Page = Annotated[int, Field(ge=1, le=1_000_000)]
Csl = Annotated[dict[str, Any], AfterValidator(_csl)]
