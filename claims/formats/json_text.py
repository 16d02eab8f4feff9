"""Reading a file's JSON, and saying in plain words why it cannot be read."""

import json
from typing import Any

from cruxcore import limits
from cruxcore.errors import Invalid
from cruxcore.text.normalize import one_line

# What hand-editing and pasting leave behind, by what stands where the parser stopped.
_SLIPS = {
    ("```", "~~~"): "take away the code fence around it",
    ("//", "/*", "#"): "JSON has no comments",
    ("'", "“", "”", "‘"): 'JSON takes only straight double quotes (")',
}


def load(text: str) -> Any:
    """Raises `Invalid` with the place and the cause. A text may run over several lines."""
    if limits.json_is_too_deep(text):
        raise Invalid(f"its values are {limits.too_deep()}")
    try:
        return json.loads(text.lstrip("\ufeff"), strict=False, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise Invalid(f"it is not JSON: {place}: {_cause(error)}") from error
    except ValueError as error:
        raise Invalid("it holds a number with too many digits") from error


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON lets the later of two equal keys win, which would drop the earlier without a word."""
    content: dict[str, Any] = {}
    for key, value in pairs:
        if content.setdefault(key, value) is not value and content[key] != value:
            raise Invalid(f'an object has two values for "{one_line(key)}"')
    return content


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    # Python 3.13 stops at the comma, and earlier versions at the bracket after it.
    if "trailing comma" in error.msg or (before.endswith(",") and rest.startswith(("}", "]"))):
        return "take away the comma before the closing bracket"
    slips = (advice for starts, advice in _SLIPS.items() if rest.startswith(starts))
    return next(slips, error.msg.removesuffix(" at"))
