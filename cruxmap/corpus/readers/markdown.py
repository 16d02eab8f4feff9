"""Read Markdown: its words without the markup, with its headings, links and front matter.

A footnote's mark stays in the text as "[^label]", and the note is a paragraph that begins
"[^label]: ". Pandoc's citation keys stay as they were written.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from cruxmap import limits
from cruxmap.corpus.readers import bylines, pandoc, yaml_values
from cruxmap.corpus.readers.bibliographies import Bibliography
from cruxmap.corpus.readers.decoding import clean
from cruxmap.corpus.readers.reading import Reading
from cruxmap.corpus.readers.writer import Writer
from cruxmap.errors import Unreadable
from cruxmap.folding import one_line

_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n(\s*(?:#.*\n\s*)*[\w-]+:(?s:.*?))\n(?:---|\.\.\.) *(?:\n|\Z)"
)
# A licence notice may stand above the front matter.
_COMMENT = re.compile(r"\s*<!--.*?-->", re.DOTALL)
_ATTRIBUTES = re.compile(r" ?\{(?:[#.][^{}]{1,200}|-)\}\Z")
_INLINE_ATTRIBUTES = re.compile(r"\A\{(?:[#.]|[\w-]+=)[^{}]{1,300}\}")
_SPAN = re.compile(r"\[([^\[\]]{1,300})\]\{[#.][^{}]{1,200}\}")
_DIVISION = re.compile(r"^ {0,3}:{3,}(?: *\{.*\}| *[\w-]+)?[ :]*$", re.MULTILINE)
_SHORTCODE = re.compile(r"\{\{<[^<>]{1,300}>\}\}")
# A chunk that Quarto or knitr runs, as opposed to a listing.
_CHUNK = re.compile(r"\s*\{=?[A-Za-z]")
_NOTE_MARK = re.compile(r"\[\^([^\s\]]{1,200})\]")
_INLINE_NOTE = re.compile(r"\^\[((?:[^\[\]]|\[[^\[\]]{0,300}\]){1,3000})\](?![\^(])")


def companions(source: str) -> list[str]:
    return _strings(_split(source)[0].get("bibliography"))


def read(source: str, beside: Mapping[str, bytes] = {}) -> Reading:
    fields, body = _split(source)
    writer = Writer()
    taken = set(re.findall(r"\[\^(\d+)\]", body))
    notes: list[tuple[int, str]] = []
    env: dict[str, Any] = {"inline": notes, "labels": (n for n in count(1) if str(n) not in taken)}
    _write_blocks(writer, _parser().parse(_SHORTCODE.sub("", _DIVISION.sub("", body)), env))
    for label, note in notes:
        writer.label(f"[^{label}]: ")
        _write_blocks(writer, _parser().parseInline(note, env))
        writer.end_block()
    authors = _authors(fields.get("author") or fields.get("authors"))
    reading = writer.reading(
        "markdown", _line(fields.get("title")), authors, _line(fields.get("date"))
    )
    bibliography = Bibliography(beside, _strings(fields.get("bibliography")))
    bibliography.add_csl(fields.get("references"))
    reading = replace(reading, keys=pandoc.keys(reading, writer.code, bibliography))
    return bibliography.attach(reading, pandoc.listed(" ".join(_strings(fields.get("nocite")))))


def _split(source: str) -> tuple[dict[str, object], str]:
    comment = _COMMENT.match(source)
    front = _FRONT_MATTER.match(source, comment.end() if comment else 0)
    return (_fields(front[1]), source[front.end() :]) if front else ({}, source)


def _strings(value: object) -> list[str]:
    lines = map(_line, value if isinstance(value, list) else [value])
    # YAML does not take the curly quotes that some editors type for quotes.
    return list(filter(None, (line.strip("“”‘’") for line in lines)))


def _note_mark(state: StateInline, silent: bool) -> bool:
    mark = _NOTE_MARK.match(state.src, state.pos, state.posMax)
    if not mark:
        return False
    if not silent:
        state.push("footnote_ref", "", 0).meta = {"label": mark[1]}
    state.pos = mark.end()
    return True


def _inline_note(state: StateInline, silent: bool) -> bool:
    note = _INLINE_NOTE.match(state.src, state.pos, state.posMax)
    if not note:
        return False
    if not silent:
        label = next(state.env["labels"])
        state.env["inline"].append((label, note[1]))
        state.push("footnote_ref", "", 0).meta = {"label": label}
    state.pos = note.end()
    return True


@cache
def _parser() -> MarkdownIt:
    # The parser drops what is nested deeper than this, so `_write_blocks` refuses it first.
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING + 3})
    parser.enable(["table", "strikethrough"])
    parser.inline.ruler.before("link", "inline_note", _inline_note)
    # Left in place, a note is kept even if nothing refers to it.
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    # The plugin's own rule looks for a label's end without limit.
    parser.inline.ruler.at("footnote_ref", _note_mark)
    return parser


def _write_blocks(writer: Writer, tokens: Sequence[Token]) -> None:
    previous = ""
    for token in tokens:
        if token.level > limits.NESTING and token.nesting > 0:
            raise Unreadable(f"its lists or quotations are {limits.too_deep()}.")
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
            case "fence" if _CHUNK.match(token.info):
                pass
            case "fence" | "code_block":
                writer.span("code", "", token.content)
                writer.end_block()
            case "html_block":
                writer.markup(token.content)
                writer.end_block()
            case "paragraph_close" | "heading_close" | "tr_close":
                writer.end_block()
        previous = token.type


def _write_inline(writer: Writer, tokens: Sequence[Token]) -> None:
    previous = ""
    for token in tokens:
        match token.type:
            case "text":
                text = _SPAN.sub(r"\1", token.content)
                if previous in ("image", "link_close", "code_inline"):
                    text = _INLINE_ATTRIBUTES.sub("", text)
                writer.write(text)
            case "text_special":
                writer.write(token.content)
            case "code_inline":
                writer.span("code", "", token.content)
            case "em_open":
                writer.begin("emphasis")
            case "em_close":
                writer.finish("emphasis")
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
        previous = token.type


def _fields(front_matter: str) -> dict[str, object]:
    try:
        fields = yaml_values.load(front_matter)
    except yaml.YAMLError:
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
