"""Kialo's text export: theses, and under each claim its Pros and Cons (docs/formats.md)."""

import re

from markdown_it import MarkdownIt

from claims.formats import ids, model, native
from claims.formats.conversion import Builder, Converted, shortened
from claims.formats.kialo import entries
from claims.formats.kialo.entries import Entry, Outline
from claims.reasoning.graph import Kind
from cruxcore.errors import Invalid
from cruxcore.text.normalize import letters, storable
from papers import identifiers
from papers.record import URL

_KINDS = {"pro": Kind.SUPPORTS, "con": Kind.REBUTS}
_SEE = re.compile(r"(?i)(?:->|→) ?see ([0-9]+(?:\.[0-9]+)*)\.?")
_SEE_ELSEWHERE = re.compile(r"(?i)(?:->|→) ?see ")
_MARKDOWN = MarkdownIt("zero").enable(["escape", "link"])
_OPENING_LINES = 30
_LONGEST_TITLE = 200


def looks_like(text: str) -> bool:
    lines = [line for line in entries.lines_of(text) if line][:_OPENING_LINES]
    numbered = (entries.NUMBERED.fullmatch(line) for line in lines)
    return any(map(entries.TITLE.fullmatch, lines)) or any(
        found and found[2] and "." in found[1] for found in numbered
    )


def read(text: str, name: str) -> Converted:
    try:
        return _convert(entries.parse(storable(re.sub(r"\r\n?|[\v\f]", "\n", text))), name)
    except Invalid as error:
        raise native.refusal(name, error) from error


def _convert(outline: Outline, name: str) -> Converted:
    said = [f"{e.number}.{e.stance}:{e.text}" for e in outline.entries.values()]
    built = Builder("\n".join([outline.title, *said]), name)
    headings = _headings(outline)
    entries = {n: entry for n, entry in outline.entries.items() if n not in headings}
    claims: dict[str, str] = {}
    papers: dict[str, model.Paper] = {}
    for number, entry in entries.items():
        if not _SEE.fullmatch(entry.text):
            words, sources = _plain(entry.text)
            claims[number] = built.claim(number, words)
            for label, address in sources:
                _cite(built, papers, claims[number], label, address)
            if _SEE_ELSEWHERE.match(entry.text):
                built.remark("Kept as written, as they lead out of the file", "reference")
    _follow_references(entries, claims)
    theses = [claims[n] for n, entry in entries.items() if entry.stance not in _KINDS]
    for number, entry in entries.items():
        if entry.stance in _KINDS:
            built.link(claims[number], _KINDS[entry.stance], claims[entry.parent])
    title = _plain(outline.title)[0]
    asked = [text for heading in headings.values() if (text := _plain(heading.text)[0])]
    question = title or next(iter(asked), "")
    description = "\n".join([*(text for text in asked if text != question), *outline.around])
    converted = built.finish(question, theses, description)
    converted.file.papers = list(papers.values())
    return converted


def _headings(outline: Outline) -> dict[str, Entry]:
    """The entries that only ask the question which the theses under them answer."""
    argued = {entry.parent for entry in outline.entries.values() if entry.stance in _KINDS}
    headings = {}
    for entry in outline.entries.values():
        if entry.parent and entry.stance not in _KINDS:
            parent = outline.entries[entry.parent]
            if not (parent.parent or parent.stance or parent.number in argued):
                headings[parent.number] = parent
            elif not entry.stance:
                raise Invalid(f'line {entry.line}: {entry.number}. says neither "Pro:" nor "Con:"')
    return headings


def _follow_references(entries: dict[str, Entry], claims: dict[str, str]) -> None:
    """Give each "-> See 1.2." the claim that it names, which may come later or be another such."""
    for entry in entries.values():
        chain: set[str] = set()
        while entry.number not in claims and (see := _SEE.fullmatch(entry.text)):
            if entry.number in chain:
                raise Invalid(f'line {entry.line}: "{entry.text}" leads back to itself')
            if see[1] not in entries:
                raise Invalid(f'line {entry.line}: "{entry.text}" names no claim in the file')
            chain.add(entry.number)
            entry = entries[see[1]]
        claims.update(dict.fromkeys(chain, claims[entry.number]))


def _plain(text: str) -> tuple[str, list[tuple[str, str]]]:
    """The words without Markdown's escapes and links, and each link's words and address."""
    words: list[str] = []
    sources = []
    start, address = 0, ""
    for token in _MARKDOWN.parseInline(text)[0].children or ():
        if token.type == "link_open":
            start, address = len(words), str(token.attrs["href"])
        elif token.type == "link_close":
            sources.append(("".join(words[start:]), address))
        else:
            words.append(token.content)
    return "".join(words), sources


def _cite(built: Builder, papers: dict[str, model.Paper], claim: str, label: str, url: str) -> None:
    """Nobody here has read the source, so it is an argument, which can settle nothing."""
    try:
        paper = _paper(url)
    except Invalid:
        built.lose("link that is no web address", "links that are no web addresses")
        return
    papers.setdefault(paper.citekey, paper)
    uid = built.id_of("source", paper.citekey, claim)
    if uid not in built.links:
        built.links[uid] = model.Link(
            id=uid,
            kind=Kind.SUPPORTS,
            source_paper=paper.citekey,
            target_claim=claim,
            basis="argument",
            note=f"Cited in Kialo{f' as “{label}”' if label.strip() else ''}, and not checked.",
        )
        built.remark("Kept as unchecked arguments for their claims, not findings", "cited source")


def _paper(url: str) -> model.Paper:
    work = identifiers.parse(url) or identifiers.web_address(url)
    is_page = work.scheme == URL
    place = work.value.removeprefix("https://")
    if is_page and "." not in place.partition("/")[0]:
        raise Invalid(f"{url} is not a web address.")
    # The words of a link are seldom the title of what it leads to, and would match other works.
    title = shortened(place if is_page else str(work), _LONGEST_TITLE)
    site = letters(place.partition(".")[0])[:20] if is_page else work.scheme
    return model.Paper(
        citekey=f"{site or 'web'}-{ids.derived(*work)[:8]}",
        csl={"type": "webpage" if is_page else "article", "title": title, "URL": url},
        identifiers=[model.Identifier(scheme=work.scheme, value=work.value)],
        placeholder=not is_page,
    )
