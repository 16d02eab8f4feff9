"""Take the fields above a Markdown text: YAML between "---" lines, or TOML between "+++" lines."""

import re
import tomllib
from datetime import date

import yaml

from corpus.readers import yaml_values
from cruxcore import limits
from cruxcore.errors import Unreadable

_YAML = re.compile(r"\s*---[ \t]*\n(\s*(?:#.*\n\s*)*[\w-]+:(?s:.*?))\n(?:---|\.\.\.) *(?:\n|\Z)")
_TOML = re.compile(r"\s*\+\+\+[ \t]*\n((?s:.*?))^[ \t]*\+\+\+[ \t]*(?:\n|\Z)", re.MULTILINE)
_TOML_FIELD = re.compile(r"[ \t]*+([\w.-]++)[ \t]*+=[ \t]*+(.*)")
_TOML_TABLE = re.compile(r"\s*\[+[\w. -]+\]+\s*")
# A licence notice may stand above the front matter.
_COMMENT = re.compile(r"\s*<!--.*?-->", re.DOTALL)
# Where Hugo and Zola have an author named, if not at the top.
_TABLES = ("params", "extra", "taxonomies")


def split(source: str) -> tuple[dict[str, object], str]:
    """The fields, by names in lower case, and the text below them."""
    start = comment.end() if (comment := _COMMENT.match(source)) else 0
    if front := _YAML.match(source, start):
        return _lowered(_yaml(front[1])), source[front.end() :]
    if front := _TOML.match(source, start):
        fields, unread = _toml(front[1])
        return fields, unread + source[front.end() :]
    return {}, source


def _lowered(fields: object) -> dict[str, object]:
    return {key.lower(): value for key, value in fields.items()} if isinstance(fields, dict) else {}


def _yaml(written: str) -> object:
    try:
        return yaml_values.load(written)
    except yaml.YAMLError:
        # People leave the colon in a title unquoted, which is not YAML.
        lines = re.findall(r"^(\w+): +(.+)$", written, re.MULTILINE)
        return {key: value.strip("\"' ") for key, value in lines}


def _toml(written: str) -> tuple[dict[str, object], str]:
    """The fields, and the lines of broken TOML that are no field, which stay in the text."""
    try:
        fields, unread = _lowered(tomllib.loads(written)), ""
    except RecursionError as error:
        raise Unreadable(f"its TOML is {limits.too_deep()}.") from error
    except ValueError:
        fields, unread = _toml_by_line(written)
    for table in map(_lowered, map(fields.get, _TABLES)):
        fields = {key: table[key] for key in ("author", "authors") if key in table} | fields
    fields.setdefault("date", fields.get("publishdate") or fields.get("pubdate"))
    # TOML has dates and numbers where YAML is read as text.
    return {k: str(v) if isinstance(v, date | int) else v for k, v in fields.items()}, unread


def _toml_by_line(written: str) -> tuple[dict[str, object], str]:
    fields: dict[str, object] = {}
    unread = []
    for line in written.splitlines():
        if field := _TOML_FIELD.fullmatch(line):
            try:
                value = tomllib.loads(f"value = {field[2]}")["value"]
            except (ValueError, RecursionError):
                value = field[2].strip("\"'“”‘’[] ")
            fields.setdefault(field[1].lower(), value)
        elif not _TOML_TABLE.fullmatch(line):
            unread.append(line)
    return fields, "\n".join([*unread, "", ""])
