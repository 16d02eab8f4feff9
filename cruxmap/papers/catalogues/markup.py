"""Publishers' JATS and HTML, reduced to plain text or to the few tags that CSL allows."""

import html
import re

from cruxmap.folding import one_line

# Attributes must have values, so that "a<b and c>d" stays text.
_TAG = re.compile(
    r"""<(/?)(?:[\w-]+:)?([A-Za-z][\w-]*)(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'))*\s*/?>"""
)
# html.unescape alone would also read "&para" in "cost&parameters".
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z]\w{1,30};)")
_ESCAPED_INLINE = re.compile(r"&lt;(/?(?:i|b|em|sub|sup|p))&gt;")
# JATS gives a formula twice, as TeX and as MathML.
_TEX_COPY = re.compile(r"<((?:\w+:)?tex-math)\b[^<>]*>(?:<!\[CDATA\[)?[^<]*</\1>")
_INLINE = {"i": "i", "em": "i", "italic": "i", "b": "b", "strong": "b", "bold": "b"} | {
    "sub": "sub",
    "sup": "sup",
}
# A formula is passed over, as its escapes are part of it.
_TEX_ESCAPE = re.compile(r"\\([%&_#{}$])|\\.|\$(?:[^$\\]|\\.){1,300}\$")
_BLOCKS = {"p", "title", "sec", "br", "div", "li", "list-item"}
_BREAK = "\N{PARAGRAPH SEPARATOR}"


def inline(text: str) -> str:
    """One line in which only italics, bold, subscripts and superscripts are still marked."""

    def replace(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        if name in _INLINE:
            return "" if tag[0].endswith("/>") else f"<{tag[1]}{_INLINE[name]}>"
        return " " if name in _BLOCKS else ""

    return one_line(_decoded(_TAG.sub(replace, _prepared(text))))


def plain(text: str) -> str:
    """One line without any markup."""
    return " ".join(_paragraphs(text)) if "<" in text or "&" in text else one_line(text)


def abstract(text: str) -> str:
    """Plain paragraphs, without the heading that says they are an abstract."""
    paragraphs = _paragraphs(text)
    if paragraphs and paragraphs[0].lower().rstrip(".:") in ("abstract", "summary"):
        del paragraphs[0]
    return "\n\n".join(paragraphs)


def unescaped(text: str) -> str:
    """Without the backslashes that arXiv's authors put before signs such as % and &."""
    return _TEX_ESCAPE.sub(lambda found: found[1] or found[0], text)


def _paragraphs(text: str) -> list[str]:
    bare = _TAG.sub(lambda tag: _BREAK if tag[2].lower() in _BLOCKS else "", _prepared(text))
    return [line for part in _decoded(bare).split(_BREAK) if (line := one_line(part))]


def _prepared(text: str) -> str:
    if re.search(r"<(?:\w+:)?math\b", text):
        text = _TEX_COPY.sub("", text)
    return _ESCAPED_INLINE.sub(r"<\1>", text)


def _decoded(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
