"""Read LaTeX: its words, with its headings, links, notes and citations. Nothing is executed."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from corpus.readers import bylines
from corpus.readers.bibliographies import Bibliography, beside_as
from corpus.readers.latex.interpreter import Setter
from corpus.readers.reading import Reading
from cruxcore.errors import Unreadable
from cruxcore.text.decoding import decode

_COMMENT = re.compile(r"(?<!\\)%.*")
_NAMING = re.compile(
    r"\\(bibliography|addbibresource|input|include|subfile)\s*(?:\[[^\[\]]*\])?\{([^{}\\#]+)\}"
)
_EMBEDDED = re.compile(
    r"\\begin\{filecontents\*?\}(?:\[[\w, ]*\])?\{([^{}]+\.bib)\}(.*?)(?:\\end\{filecontents|\Z)",
    re.DOTALL,
)


def companions(source: str, name: str) -> list[str]:
    names = list(dict.fromkeys(_named(source)))
    return names + [_printed_name(name)] * any(named.endswith(".bib") for named in names)


def read(source: str, name: str, beside: Mapping[str, bytes]) -> Reading:
    beside = {**beside, **{file: text.encode() for file, text in _EMBEDDED.findall(source)}}
    entries = Bibliography(beside, [named for named in _named(source) if named.endswith(".bib")])
    setter = Setter(beside, entries, {})
    setter.set(source, "")
    printed = ""
    if not setter.items and not all(entries.find(cited.key) for cited in setter.writer.keys):
        printed = _printed_bibliography(beside, name)
    if printed:
        setter = Setter(beside, entries, {})
        setter.set(source, printed)
    if setter.items:
        setter = Setter(beside, entries, setter.items)
        setter.set(source, printed)
    front = setter.front
    # Below each name, on lines of their own, come its affiliations.
    people = [part.strip().split("\n")[0] for a in front["author"] for part in a.split(";")]
    unmarked = [re.sub(r"\^\S*|\[[\d, ]+\]|[*∗†‡]", "", person) for person in people]
    authors = tuple(name for person in unmarked for name in bylines.names(person))
    reading = setter.writer.reading(
        "latex", "".join(front["title"][-1:]), authors, "".join(front["date"][-1:])
    )
    notice = " ".join(list(setter.problems)[:5])
    return entries.attach(replace(reading, notice=notice), setter.nocite)


def _named(source: str) -> Iterator[str]:
    for command, names in _NAMING.findall(_COMMENT.sub("", source)):
        suffix = ".bib" if "bib" in command else ".tex"
        for name in filter(None, map(str.strip, names.split(","))):
            yield name if name.endswith((suffix, ".bbl")) else name + suffix


def _printed_name(name: str) -> str:
    return f"{PurePosixPath(name).stem}.bbl"


def _printed_bibliography(beside: Mapping[str, bytes], name: str) -> str:
    """What BibTeX made of the .bib, which is often all that comes with a paper's source."""
    try:
        printed = decode(beside_as(beside, _printed_name(name)) or b"")
    except Unreadable:
        return ""
    start = printed.find("\\begin{thebibliography}")
    return printed[start:] if start >= 0 else ""
