"""What an Argdown text says, in Argdown's own terms. Each fault is an `Invalid` with its line.

It reads a little more than Argdown does, where the meaning is plain: a missing or an extra blank
line, or a bracket or an underscore that was not escaped.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml

from claims.formats.argdown import lines
from corpus.readers import yaml_values
from cruxcore import limits
from cruxcore.errors import Invalid, Unreadable
from cruxcore.text.normalize import one_line

_FRONT_MATTER = re.compile(r"\s*+={3,}(?:(.*?)={3,})?", re.DOTALL)
_START = re.compile(
    r"(?P<heading>#+) |(?P<indent>[ \t]*+)(?:(?P<inference>--)|(?P<numbered>\(\d+\))"
    r"|(?P<relation>\+>|->|_>|><|<?[+-]|<_|_(?=\s))|(?P<listed>(?:\d+\.|\*)\s))"
)
_KINDS = ("heading", "inference", "numbered", "relation", "listed")
_TITLE = re.compile(r"\s*(?:\[(?P<statement>[^\]]+)\](?!\()|<(?P<argument>[^>]+)>)(?P<colon>:)?")


@dataclass(eq=False)
class Element:
    """A statement, an argument or an inference, gathered from wherever its title appears."""

    kind: str
    title: str
    line: int
    wordings: list[str] = field(default_factory=list)
    data: list[Any] = field(default_factory=list)
    # Of an argument.
    inferences: list["Element"] = field(default_factory=list)
    # Of an inference.
    premises: list["Element"] = field(default_factory=list)
    conclusion: "Element | None" = None

    @property
    def text(self) -> str:
        """As in Argdown's maps, the last definition counts."""
        return self.wordings[-1] if self.wordings else self.title


class Relation(NamedTuple):
    source: Element
    sign: str
    target: Element


@dataclass
class _Item:
    kind: str
    mark: str
    indent: int
    line: lines.Line


class Document:
    def __init__(self, text: str) -> None:
        self.title, self.subtitle, self.author, self.strict = "", "", "", False
        self.elements: list[Element] = []
        self.headings: list[Element] = []
        self.relations: list[Relation] = []
        self.tags: set[str] = set()
        self.comments = 0
        self._titled: dict[tuple[str, str], Element] = {}
        self._above: list[tuple[int, Element]] = []
        self._argument: Element | None = None
        self._premises: list[Element] = []
        self._inference: Element | None = None
        self._last_numbered = 0
        for item in self._items(self._body(text)):
            self._take(item)
        self._end_argument()

    def _body(self, text: str) -> str:
        found = _FRONT_MATTER.match(text)
        if not found:
            return text
        first = text.count("\n", 0, text.index("=")) + 1
        if found[1] is None:
            raise Invalid(f"line {first}: the front matter is never closed with ===")
        try:
            front = yaml_values.load(found[1].expandtabs(4))
        except Unreadable as error:
            raise Invalid(f"line {first}: {str(error).removesuffix('.')}") from error
        except (yaml.YAMLError, ValueError, OverflowError) as error:
            mark = getattr(error, "problem_mark", None)
            number = first + (mark.line if mark else 0)
            raise Invalid(f"line {number}: the front matter is not YAML") from error
        self.title, self.subtitle = _setting(front, "title"), _setting(front, "subTitle")
        self.author = _setting(front, "author")
        self.strict = _setting(front, "model", "mode") == "strict"
        return "\n" * found[0].count("\n") + text[found.end() :]

    def _items(self, text: str) -> Iterator[_Item]:
        """Each heading, statement, relation or inference, with the lines that continue it."""
        item: _Item | None = None
        for line in lines.split(text):
            self.comments += line.comments
            is_blank = not line.text.strip() and not line.data
            if is_blank and line.comments:
                continue
            start, title = _START.match(line.text), _TITLE.match(line.text)
            if item and item.kind == "inference":
                goes_on = "--" not in item.line.text
            else:
                goes_on = not (is_blank or start or (title and title["colon"]))
            if item and goes_on:
                item.line.text += f" {line.text}"
                item.line.data += line.data
                continue
            if item:
                yield item
            item = None if is_blank else _Item("block", "", 0, line)
            if item and start:
                item.kind = next(kind for kind in _KINDS if start[kind])
                item.mark, item.indent = start[item.kind], len(start["indent"] or "")
                line.text = line.text[start.end() :]
                if item.kind == "inference" and line.text.strip() == "-":
                    line.text = "--"
        if item:
            yield item

    def _take(self, item: _Item) -> None:
        if item.kind == "relation":
            self._relate(item)
            return
        if item.kind == "inference":
            element = self._infer(item.line)
        elif item.kind == "numbered":
            element = self._number(item)
        else:
            self._end_argument()
            element = self._heading(item) if item.kind == "heading" else self._element(item.line)
            self._argument = element if element.kind == "argument" else None
        self._above = [] if item.kind == "heading" else [(0, element)]

    def _heading(self, item: _Item) -> Element:
        text = self._words(item.line.text)
        self.headings.append(Element(item.mark, text, item.line.number, data=item.line.data))
        return self.headings[-1]

    def _element(self, line: lines.Line) -> Element:
        found = _TITLE.match(line.text)
        kind, title, text = "statement", "", line.text
        if found and (found["colon"] or not lines.wording(text[found.end() :])[0]):
            kind = "statement" if found["statement"] else "argument"
            title, text = one_line(found[kind]), text[found.end() :]
        words = self._words(text)
        element = self._titled.get((kind, title)) or self._new(kind, title, line.number)
        element.wordings += [words] if words else []
        element.data += line.data
        return element

    def _new(self, kind: str, title: str, number: int) -> Element:
        if len(self.elements) >= limits.MAP_CLAIMS:
            raise Invalid(f"it has more than {limits.MAP_CLAIMS:,} statements and arguments")
        self.elements.append(Element(kind, title, number))
        if title:
            self._titled[kind, title] = self.elements[-1]
        return self.elements[-1]

    def _words(self, text: str) -> str:
        words, tags = lines.wording(text)
        self.tags.update(tags)
        return words

    def _relate(self, item: _Item) -> None:
        place = f"line {item.line.number}"
        while self._above and self._above[-1][0] >= item.indent:
            self._above.pop()
        if not self._above:
            raise Invalid(f"{place}: indent the {item.mark} under a statement or an argument")
        if len(self._above) >= limits.MAP_NESTING:
            raise Invalid(f"{place}: it is {limits.too_deep(limits.MAP_NESTING)}")
        parent, child = self._above[-1][1], self._element(item.line)
        if not child.text:
            raise Invalid(f"{place}: nothing follows the {item.mark}")
        sign = item.mark.strip("<>") or "><"
        ends = (parent, child) if item.mark.endswith(">") else (child, parent)
        self.relations.append(Relation(ends[0], sign, ends[1]))
        self._above.append((item.indent, child))

    def _number(self, item: _Item) -> Element:
        if item.mark == "(1)" and self._premises and not self._inference and self._is_concluded():
            self._end_argument()
        statement, self._last_numbered = self._element(item.line), item.line.number
        if self._inference:
            self._inference.conclusion, self._inference = statement, None
            self._premises = []
        self._premises.append(statement)
        return statement

    def _infer(self, line: lines.Line) -> Element:
        if not self._premises or self._inference:
            raise Invalid(f"line {line.number}: no premise, such as (1), is above the inference")
        if "--" not in line.text:
            raise Invalid(f"line {line.number}: the inference is never closed with --")
        rule = self._words(line.text.strip().strip("-"))
        self._inference = Element("inference", rule, line.number, data=line.data)
        self._inference.premises = self._premises
        self._argument = self._argument or self._new("argument", "", line.number)
        self._argument.inferences.append(self._inference)
        return self._inference

    def _end_argument(self) -> None:
        if self._inference:
            raise Invalid(f"line {self._inference.line}: no conclusion follows the inference")
        if self._premises[1:] or (self._premises and not self._is_concluded()):
            raise Invalid(f"line {self._last_numbered}: no inference (----) follows the premise")
        self._argument, self._premises = None, []

    def _is_concluded(self) -> bool:
        return bool(self._argument and self._argument.inferences)


def _setting(front: Any, *path: str) -> str:
    for key in path:
        front = front.get(key) if isinstance(front, dict) else None
    return one_line(front) if isinstance(front, str) else ""
