"""The nodes and edges of an AIF or xAIF file, checked and spelt one way."""

import json
import re
from dataclasses import dataclass
from typing import Any

from claims.formats import json_text
from cruxcore.errors import Invalid
from cruxcore.text.normalize import letters, one_line

# The key under which our own exports say what AIF cannot. Other tools pass over it.
MARKS = "cruxmap"

_UNSTORABLE = re.compile(r"[\ud800-\udfff]|\\u0000")


@dataclass
class Node:
    type: str
    text: str
    marks: dict[str, Any]


@dataclass
class Edge:
    source: str
    target: str
    marks: dict[str, Any]


@dataclass
class Graph:
    nodes: dict[str, Node]
    edges: list[Edge]
    locutions: int
    marks: dict[str, Any]


def parse(text: str) -> Graph:
    """Raises `Invalid` with the place and the cause."""
    content = json_text.load(text)
    if not isinstance(content, dict):
        raise Invalid('it is not AIF, which is an object with "nodes" and "edges"')
    wrapped = content.get("AIF", content.get("aif"))
    body = wrapped if isinstance(wrapped, dict) else content
    if "nodes" not in body:
        raise Invalid('it is not AIF: it has no "nodes"')
    nodes: dict[str, Node] = {}
    for place, given in _objects(body, "nodes"):
        key = _id(given, "nodeID", place)
        node = _node(given, f"node {one_line(key)}")
        if nodes.setdefault(key, node) != node:
            raise Invalid(f"{place}: a different node has the id {one_line(key)} already")
    edges = [
        Edge(_id(given, "fromID", place), _id(given, "toID", place), _marks(given))
        for place, given in _objects(body, "edges")
    ]
    locutions = body.get("locutions")
    return Graph(nodes, edges, len(locutions) if isinstance(locutions, list) else 0, _marks(body))


def _objects(body: dict[str, Any], name: str) -> list[tuple[str, dict[str, Any]]]:
    given = body.get(name)
    if not isinstance(given, list | None):
        raise Invalid(f'"{name}" must be a list')
    placed = [(f"{name}[{n}]", item) for n, item in enumerate(given or ()) if item is not None]
    for place, item in placed:
        if not isinstance(item, dict):
            raise Invalid(f"{place}: it must be an object")
    return placed


def _id(given: dict[str, Any], name: str, place: str) -> str:
    value = given.get(name)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, str | int) or not str(value).strip():
        raise Invalid(f'{place}: it needs a "{name}" that is a text or a whole number')
    return str(value).strip()


def _node(given: dict[str, Any], place: str) -> Node:
    kind, text = given.get("type"), given.get("text")
    if not isinstance(kind, str) or not letters(kind):
        raise Invalid(f'{place}: it needs a "type", such as I, RA or CA')
    if isinstance(text, dict | list):
        raise Invalid(f'{place}: its "text" must be a text')
    return Node(letters(kind).upper(), "" if text is None else one_line(str(text)), _marks(given))


def _marks(given: dict[str, Any]) -> dict[str, Any]:
    marks = given.get(MARKS)
    if not isinstance(marks, dict):
        return {}
    if _UNSTORABLE.search(json.dumps(marks, ensure_ascii=False).replace("\\\\", "")):
        raise Invalid(f'a "{MARKS}" entry holds a character that cannot be stored')
    return marks
