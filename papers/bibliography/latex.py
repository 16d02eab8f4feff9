"""Text as LaTeX, for the fields of a .bib file.

Text stays text: braces always balance, and the only commands that pass through are those of a
title's formulae that are known to do nothing but print. A character that LaTeX has no command
for, as in Chinese or Cyrillic, stays as it is, and needs a document that can set its script.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from urllib.parse import quote

from pylatexenc.latexencode import get_builtin_uni2latex_dict

from cruxcore.text.normalize import one_line

_COMMANDS = (
    {character: "\\" + character for character in "#$%&_"}
    # BibTeX counts braces even after a backslash, so each gets an invisible partner.
    | {"{": r"\{\vphantom{\}}", "}": r"\vphantom{\{}\}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": "{$|$}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "…": r"\ldots{}"}
    | {"–": "--", "—": "---", "‐": "-", "‑": "-", "−": "-", "‘": "`", "“": "``"}
    | {"”": "''", "ß": r"{\ss}", "ø": r"{\o}", "Ø": r"{\O}", "ł": r"{\l}", "Ł": r"{\L}"}
    | {"æ": r"{\ae}", "Æ": r"{\AE}", "œ": r"{\oe}", "Œ": r"{\OE}", "ı": r"{\i}"}
)
_ORDINARY = "".join(chr(code) for code in range(128) if chr(code) not in _COMMANDS)
_SPECIAL = re.compile(f"[^{re.escape(_ORDINARY)}]")
ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        "`'^~=u.\"rHvdckb",
        strict=True,
    )
)
_SYMBOLS: dict[str, str] = {
    chr(code): symbol[1]
    for code, command in get_builtin_uni2latex_dict().items()
    if (symbol := re.fullmatch(r"\\ensuremath\{(\\[A-Za-z]+)\}", command))
}
_PRINTING = set(_SYMBOLS.values()) | {
    "\\" + name
    for name in re.findall(
        r"\w+",
        "mathbb mathbf mathcal mathfrak mathit mathrm mathsf mathtt boldsymbol operatorname text"
        " textbf textit textrm textsc textsf texttt emph rm bf it cal frac sqrt hat bar tilde vec"
        " dot widehat widetilde overline underline left right log ln exp sin cos min max lim sup"
        " inf times div pm ne neq le ge to gets rightarrow leftarrow cdot cdots ldots dots circ"
        " star ast dagger epsilon varepsilon phi varphi ell neg land lor top bot prime quad",
    )
}
# As in Pandoc, no space just inside the dollars and no digit after them: prices are not formulae.
_FORMULA = r"\$(?P<dollars>[^\s$](?:[^$]{0,300}[^\s$\\])?)\$(?!\d)|\\\((?P<brackets>.{1,300}?)\\\)"
_TAG = r"<(?P<tag>i|b|sub|sup)>(?P<tagged>.{0,1000}?)</(?P=tag)>"
_SPAN = (
    r'<span (?P<span>class="nocase"|style="font-variant: ?small-caps;?")>'
    r"(?P<spanned>.{0,1000}?)</span>"
)
_STYLE = r"\\(?P<style>emph|text(?:it|bf|sc|tt))\{(?P<styled>[^{}]*)\}"
_MARKED = re.compile(f"{_FORMULA}|{_TAG}|{_SPAN}|{_STYLE}")
_TAG_COMMANDS = {"i": "emph", "b": "textbf", "sub": "textsubscript", "sup": "textsuperscript"}
_WORD = re.compile(r"(\w+(?:[&'’.+-]\w+)*)")


@cache
def _character(character: str) -> str:
    if character in _COMMANDS:
        return _COMMANDS[character]
    base, *marks = list(unicodedata.normalize("NFD", character))
    if marks and base.isascii() and base.isalpha() and all(mark in ACCENTS for mark in marks):
        for accent in map(ACCENTS.__getitem__, marks):
            bare = len(base) == 1 and not accent.isalpha()
            base = f"\\{accent}{base}" if bare else f"\\{accent}{{{base}}}"
        return f"{{{base}}}"
    if unicodedata.category(character) == "Cf":
        return ""
    # LaTeX reads the Latin-1 signs by itself, and they read back better as they are.
    if character <= "\xff":
        return character
    if character in _SYMBOLS:
        return f"{{${_SYMBOLS[character]}$}}"
    if unicodedata.decomposition(character).startswith(("<compat>", "<font>", "<wide>")):
        return _escaped(unicodedata.normalize("NFKC", character))
    return character


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda special: _character(special[0]), text)


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", one_line(text))


def escape(text: str) -> str:
    """Plain text, printed as it stands."""
    return text and _escaped(_clean(text))


def verbatim(text: str) -> str:
    """An address or a DOI, which styles do not read as LaTeX."""
    # Even there, TeX reads ^^7d as a brace and ^^5c as a backslash.
    return text and re.sub(r"[{}\\ ]|\^(?=\^)", lambda unsafe: quote(unsafe[0]), one_line(text))


def title(text: str) -> str:
    """A title with its markup and formulae, and with capitals that no style can lower."""
    return "".join(_pieces(_clean(text), protect=True))


def _pieces(text: str, protect: bool) -> Iterator[str]:
    position = 0
    for marked in _MARKED.finditer(text):
        if latex := _marked(marked):
            yield _words(text[position : marked.start()], protect, opening=not position)
            yield _protected(latex) if protect else latex
            position = marked.end()
    yield _words(text[position:], protect, opening=not position)


def _marked(marked: re.Match[str]) -> str:
    if formula := marked["dollars"] or marked["brackets"]:
        return _formula(formula)
    inner = "".join(_pieces(marked["tagged"] or marked["spanned"] or marked["styled"] or "", False))
    if marked["span"]:
        return inner if "nocase" in marked["span"] else f"\\textsc{{{inner}}}"
    return f"\\{marked['style'] or _TAG_COMMANDS[marked['tag']]}{{{inner}}}"


def _formula(source: str) -> str:
    """The formula, or nothing if it is not one that is safe to hand to LaTeX."""
    commands = re.findall(r"\\(?:[A-Za-z]+|.?)", source)
    if not all(c in _PRINTING or (len(c) == 2 and c[1] in ",;:! %#&_|") for c in commands):
        return ""
    if re.search(r"(?<!\\)[%#&$]|[\^_]\s*(?:[\^_}]|$)", source) or not _balanced(source):
        return ""
    source = "".join(f"{_SYMBOLS[c]}{{}}" if c in _SYMBOLS else c for c in source)
    return f"${source}$" if source.isascii() else ""


def _balanced(text: str) -> bool:
    depth = 0
    for brace in re.findall("[{}]", text):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            return False
    return depth == 0


def _words(text: str, protect: bool, opening: bool) -> str:
    # arXiv's authors sometimes escape these themselves.
    text = re.sub(r"\\([&%#_])", r"\1", text) if "\\" in text else text
    if not protect:
        return _escaped(text)
    parts, is_ordinary = [], not _SPECIAL.search(text)
    for index, part in enumerate(_WORD.split(text)):
        # Styles leave a title's first letter alone.
        at_risk = part[1:] if opening and index == 1 and text.startswith(part) else part
        escaped = part if is_ordinary else _escaped(part)
        parts.append(_protected(escaped) if at_risk != at_risk.lower() else escaped)
    return "".join(parts)


def _protected(latex: str) -> str:
    # BibTeX takes a group that starts with a command for one accented letter, and lowers it.
    return f"{{{{{latex}}}}}" if latex.startswith("\\") else f"{{{latex}}}"
