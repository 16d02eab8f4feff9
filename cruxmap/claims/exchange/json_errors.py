"""Saying in plain words why a file's JSON cannot be read."""

import json

from cruxmap.errors import Invalid


def explain(error: ValueError) -> Invalid:
    """For what `json.loads` raises. Its only other ValueError is Python's limit on digits."""
    if not isinstance(error, json.JSONDecodeError):
        return Invalid("it holds a number with too many digits")
    place = f"line {error.lineno}, column {error.colno}"
    return Invalid(f"it is not JSON: {place}: {error.msg.removesuffix(' at')}")
