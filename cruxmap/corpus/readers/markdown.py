"""Read Markdown: its words without the markup, with its headings, links and front matter.

A footnote's mark stays in the text as "[^label]", and the note is a paragraph that begins
"[^label]: ". Pandoc's citation keys stay as they were written.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from cruxmap.corpus.readers import bylines
from cruxmap.corpus.readers.addresses import bare_links
from cruxmap.corpus.readers.decoding import clean
from cruxmap.corpus.readers.reading import Hyperlink, Reading
from cruxmap.corpus.readers.writer import Writer
from cruxmap.folding import one_line

_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n(\s*(?:#.*\n\s*)*[\w-]+:(?s:.*?))\n(?:---|\.\.\.) *(?:\n|\Z)"
)
# A licence notice may stand above the front matter.
_COMMENT = re.compile(r"\s*<!--.*?-->", re.DOTALL)
_ATTRIBUTES = re.compile(r" ?\{(?:[#.][^{}]{1,200}|-)\}\Z")
_DIVISION = re.compile(r"^:{3,}(?: ?\{.*\}| ?[\w-]+)? *$", re.MULTILINE)


def read(source: str) -> Reading:
    comment = _COMMENT.match(source)
    front = _FRONT_MATTER.match(source, comment.end() if comment else 0)
    fields = _fields(front[1]) if front else {}
    writer = Writer()
    body = source[front.end() :] if front else source
    _write_blocks(writer, _parser().parse(_DIVISION.sub("", body)))
    text, sections = writer.text, writer.sections
    title = _line(fields.get("title"))
    if not title and sections and sections[0].start == 0:
        first, *others = sections
        if first.level == 1 or all(other.level > first.level for other in others):
            title = one_line(text[: first.end])
    opening = map(bylines.authors, text.split("\n\n", 3)[:3])
    return Reading(
        "markdown",
        text,
        title=title or None,
        authors=_authors(fields.get("author") or fields.get("authors"))
        or next(filter(None, opening), ()),
        date=bylines.date(_line(fields.get("date"))),
        sections=tuple(sections),
        links=_with_bare_links(text, writer.links),
    )


@cache
def _parser() -> MarkdownIt:
    # Text nested deeper than the limit is dropped, and the usual limit is ten levels of a list.
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    # Left in place, a note is kept even if nothing refers to it.
    return parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)


def _write_blocks(writer: Writer, tokens: Sequence[Token]) -> None:
    previous = ""
    for token in tokens:
        match token.type:
            case "inline":
                children = token.children or []
                if previous == "heading_open" and children:
                    children[-1].content = _ATTRIBUTES.sub("", children[-1].content)
                _write_inline(writer, children)
            case "heading_open":
                writer.begin("heading", token.tag[1])
            case "list_item_open" if token.info:
                writer.label(f"{token.info}{token.markup} ")
            case "footnote_reference_open":
                writer.label(f"[^{one_line(token.meta['label'])}]: ")
            case "list_item_close" | "footnote_reference_close":
                writer.label("")
            case "td_open" | "th_open" if previous != "tr_open":
                writer.write(" | ")
            case "fence" | "code_block":
                writer.write(token.content)
                writer.end_block()
            case "html_block":
                writer.markup(token.content)
                writer.end_block()
            case "paragraph_close" | "heading_close" | "tr_close":
                writer.end_block()
        previous = token.type


def _write_inline(writer: Writer, tokens: Sequence[Token]) -> None:
    for token in tokens:
        match token.type:
            case "text" | "text_special" | "code_inline":
                writer.write(token.content)
            case "softbreak" | "hardbreak":
                writer.gap("\n")
            case "link_open":
                writer.begin("link", str(token.attrs["href"]))
            case "link_close":
                writer.finish("link")
            case "image":
                _write_inline(writer, token.children or [])
            case "footnote_ref":
                writer.write(f"[^{token.meta['label']}]")
            case "html_inline":
                writer.markup(token.content)


def _with_bare_links(text: str, marked: list[Hyperlink]) -> tuple[Hyperlink, ...]:
    starts = [link.start for link in marked]
    bare = []
    for link in bare_links(text):
        before = bisect_left(starts, link.end)
        if not before or marked[before - 1].end <= link.start:
            bare.append(link)
    return tuple(sorted(marked + bare))


def _fields(front_matter: str) -> dict[str, object]:
    try:
        # This loader makes only strings, so a title such as "No" or "1984" stays as it is.
        fields = yaml.load(front_matter, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        # People leave the colon in a title unquoted, which is not YAML.
        lines = re.findall(r"^(\w+): +(.+)$", front_matter, re.MULTILINE)
        fields = {key: value.strip("\"' ") for key, value in lines}
    return {key.lower(): value for key, value in fields.items()} if isinstance(fields, dict) else {}


def _line(value: object) -> str:
    return one_line(clean(value)) if isinstance(value, str) else ""


def _authors(value: object) -> tuple[str, ...]:
    if isinstance(value, str):
        return bylines.names(_line(value))
    return tuple(filter(None, map(_name, value if isinstance(value, list) else [value])))


def _name(author: object) -> str:
    name = author.get("name", author) if isinstance(author, dict) else author
    if isinstance(name, dict):
        return " ".join(_line(name.get(part)) for part in ("given", "family")).strip()
    return _line(name)
