"""Publishers' JATS and HTML, reduced to plain text or to the few tags that CSL allows.

Angle brackets are also text, as in "the <bos> token" and "List<T>". Doubt keeps them.
"""

import html
import re
from collections.abc import Callable

from cruxcore.text.normalize import one_line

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
# HTML, JATS, MathML and Crossref's face markup. A name with a hyphen or a prefix needs no listing.
_ELEMENTS = set(
    re.findall(
        r"\w+",
        "a abbr acronym address area article aside audio b base bdi bdo big blockquote body br"
        " button canvas caption center cite code col colgroup data datalist dd del details dfn"
        " dialog div dl dt em embed fieldset figcaption figure font footer form frame frameset h1"
        " h2 h3 h4 h5 h6 head header hgroup hr html i iframe img input ins kbd label legend li link"
        " main map mark menu meta meter nav nobr noframes noscript object ol optgroup option output"
        " p param picture pre progress q rp rt ruby s samp script search section select slot small"
        " source span strike strong style sub summary sup svg table tbody td template textarea"
        " tfoot th thead time title tr track tt u ul var video wbr"
        " abbrev abstract alternatives bold break def email emph fig fn formula graphic inf it"
        " italic list monospace overline ovl roman sc scp sec subscript subtitle superscript term"
        " tex underline uri xref"
        " annotation math menclose mfenced mfrac mi mmultiscripts mn mo mover mpadded mphantom"
        " mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr"
        " munder munderover none semantics",
    )
)
# Publishers often leave these unclosed.
_UNPAIRED = {"i", "italic", "em", "sub", "sup", "p", "br", "hr", "li", "BR"}
_BARE_TAG = re.compile(r"</?([A-Za-z]\w*)>")


def is_element(name: str) -> bool:
    return name.lower() in _ELEMENTS


def escape_non_elements(source: str) -> str:
    """HTML in which a parser will keep "<bos>" as text. What the source closes is an element."""
    closed = set(re.findall(r"</(\w+)\s*>", source))

    def replace(tag: re.Match[str]) -> str:
        return tag[0] if is_element(tag[1]) or tag[1] in closed else html.escape(tag[0])

    return _BARE_TAG.sub(replace, source)


def inline(text: str) -> str:
    """One line in which only italics, bold, subscripts and superscripts are still marked."""

    def replace(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        if name in _INLINE:
            return "" if tag[0].endswith("/>") else f"<{tag[1]}{_INLINE[name]}>"
        return " " if name in _BLOCKS else ""

    return one_line(_decoded(_replace_tags(replace, text)))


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
    bare = _replace_tags(lambda tag: _BREAK if tag[2].lower() in _BLOCKS else "", text)
    return [line for part in _decoded(bare).split(_BREAK) if (line := one_line(part))]


def _replace_tags(replace: Callable[[re.Match[str]], str], text: str) -> str:
    text = _prepared(text)
    seen = {(tag[1], tag[2].lower()) for tag in _TAG.finditer(text)}

    def is_markup(tag: re.Match[str]) -> bool:
        name = tag[2].lower()
        is_paired = {("", name), ("/", name)} <= seen
        if tag[0] != f"<{tag[1]}{tag[2]}>" or tag[2] in _UNPAIRED:
            return True
        return is_paired and (is_element(name) or "-" in name)

    return _TAG.sub(lambda tag: replace(tag) if is_markup(tag) else tag[0], text)


def _prepared(text: str) -> str:
    if re.search(r"<(?:\w+:)?math\b", text):
        text = _TEX_COPY.sub("", text)
    return _ESCAPED_INLINE.sub(r"<\1>", text)


def _decoded(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
