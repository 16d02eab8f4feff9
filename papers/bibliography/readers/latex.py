"""The LaTeX of a .bib field, as text.

It is read as its author meant it, which is not always as LaTeX would: a bare % or & is that
sign, and a formula stays a formula. pylatexenc knows the symbols; its parser is too slow for a
large file, and takes % for a comment.
"""

import re
import unicodedata
from functools import lru_cache

from pylatexenc.latex2text import get_default_latex_context_db

from cruxcore.text.normalize import one_line
from papers.bibliography.latex import ACCENTS

_MARKS = {command: mark for mark, command in ACCENTS.items()}
_ACCENTED = re.compile(
    r"""\\(?P<accent>[`'^~=."]|[urHvdckb](?![A-Za-z]))\s{0,3}
        (?P<open>\{{1,2})?(?:\\(?P<dotless>[ij])(?![A-Za-z])(?:\{\}|\ )?|(?P<letter>[^\W\d_]))
        (?(open)(?P<close>\}{1,2}))""",
    re.VERBOSE,
)
# Text with none of these is printed as it stands.
_TELLTALES = ("{", "\\", "}", "$", "~", "`", "--", "''")
# The opening look at one character saves trying each alternative at every other.
_TOKEN = re.compile(
    r"""(?=[-\\h${}~`'])(?:
        (?P<hidden>\\vphantom\{\\[{}]\}|\\(?:noopsort|href)\{[^{}]{0,2000}\})
      | \\(?:url|path|doi)\{(?P<address>[^{}]{0,2000})\} | (?P<bare>https?://[^\s{}]{1,2000})
      | \$(?P<formula>[^\s$](?:[^$]{0,300}[^\s$\\])?)\$(?!\d)
      | \\(?P<command>[A-Za-z]+)\s*(?P<argument>\{)? | \\(?P<sign>.)
      | ---? | `` | '' | [{}~`] )""",
    re.VERBOSE | re.DOTALL,
)
_PUNCTUATION = {"--": "–", "---": "—", "``": "“", "''": "”", "`": "‘", "~": " "}
_SIGNS = dict.fromkeys("-/!@", "") | dict.fromkeys("\\,;:", " ") | {"(": "$", ")": "$"}
_TAGS = dict.fromkeys(("emph", "textit", "textsl", "mkbibemph", "mkbibitalic"), "i") | {
    "textbf": "b",
    "mkbibbold": "b",
    "textsubscript": "sub",
    "textsuperscript": "sup",
}
_SWITCHES = {"em": "i", "it": "i", "itshape": "i", "bf": "b", "bfseries": "b"}
_WORDS = {name: name for name in ("TeX", "LaTeX", "BibTeX", "XeTeX", "LuaTeX")} | {
    "textbackslash": "\\",
    "textasciitilde": "~",
    "textasciicircum": "^",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textunderscore": "_",
    "textquotesingle": "'",
    "textquotedbl": '"',
    "hyphen": "-",
    "slash": "/",
}
_SYMBOLS = get_default_latex_context_db()


def text(source: str, markup: bool = False) -> str:
    """With `markup`, italics, bold and raised or lowered text become CSL's tags."""
    if any(map(source.__contains__, _TELLTALES)):
        source = _printed(source, markup)
    return unicodedata.normalize("NFC", one_line(source))


def _printed(source: str, markup: bool) -> str:
    if "\\" in source:
        # Twice, for the letters that carry two accents.
        source = _ACCENTED.sub(_accented, _ACCENTED.sub(_accented, source))
    # What each open brace will print when it closes.
    closers: list[str] = []

    def printed(token: re.Match[str]) -> str:
        if token[0] == "{":
            closers.append("")
            return ""
        if token[0] == "}":
            return closers.pop() if closers else ""
        if token["command"]:
            return _command(token["command"], bool(token["argument"]), closers, markup)
        if sign := token["sign"]:
            return _SIGNS.get(sign, sign)
        if formula := token["formula"]:
            return _formula(formula)
        if address := token["address"] or token["bare"]:
            return verbatim(address)
        return _PUNCTUATION.get(token[0], "")

    return _TOKEN.sub(printed, source) + "".join(reversed(closers))


def verbatim(source: str) -> str:
    """An address or a DOI, without the escapes that some tools add to them."""
    source = re.sub(r"\\textunderscore\b ?", "_", source)
    return one_line(re.sub(r"\\url\b|[\\{}]", "", source))


def _accented(match: re.Match[str]) -> str:
    unpaired = len(match["close"] or "") - len(match["open"] or "")
    letter = (match["dotless"] or match["letter"]) + _MARKS[match["accent"]]
    return "{" * -unpaired + unicodedata.normalize("NFC", letter) + "}" * unpaired


def _command(name: str, has_argument: bool, closers: list[str], markup: bool) -> str:
    opening, closing = _symbol(name), ""
    if has_argument and name in ("enquote", "mkbibquote"):
        opening, closing = "“", "”"
    elif markup and has_argument and name in _TAGS:
        opening, closing = f"<{_TAGS[name]}>", f"</{_TAGS[name]}>"
    elif markup and closers and name in _SWITCHES:
        opening = f"<{_SWITCHES[name]}>"
        closers[-1] = f"</{_SWITCHES[name]}>{closers[-1]}"
    if has_argument:
        closers.append(closing)
    return opening


def _formula(source: str) -> str:
    """A formula of one sign is that sign."""
    if source in ("|", "<", ">"):
        return source
    lone = re.fullmatch(r"\\([A-Za-z]+)", source)
    return (lone and _symbol(lone[1])) or f"${source}$"


@lru_cache(maxsize=2000)
def _symbol(name: str) -> str:
    """What a command prints by itself, which for a style or an unknown one is nothing."""
    printed = _WORDS.get(name) or getattr(_SYMBOLS.get_macro_spec(name), "simplify_repl", "")
    return printed if isinstance(printed, str) and "%" not in printed else ""
