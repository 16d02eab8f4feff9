"""Text as Markdown. It stays text: never a link, a heading, HTML, a formula or a citation."""

import re

from cruxcore.text.normalize import one_line
from papers.bibliography import bib_fields

_SPECIAL = re.compile(r"[\\`*_\[\]<>#@$~^|{}]|&(?=#?\w+;)")
# What would open a list, a rule or a definition: a sign, or the stop of "12." or "iv)".
_OPENING = re.compile(r"\A((?:\d+|\w|(?i:[ivxlcdm]+))(?=[.)](?: |\Z))|(?=[-+=:%(]))")
_BARE_KEY = re.compile(r"[A-Za-z0-9_]+(?:[:./+-][A-Za-z0-9_]+)*")


def text(plain: str) -> str:
    """On one line, and safe at the start of one."""
    return _OPENING.sub(r"\1\\", inline(one_line(plain)))


def inline(plain: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", plain)


def citation(citekey: str) -> str:
    """Pandoc's way to cite the entry that the .bib writers make for this citekey."""
    key = bib_fields.key(citekey)
    return f"@{key}" if _BARE_KEY.fullmatch(key) else f"@{{{key}}}"
