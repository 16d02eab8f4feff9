"""Read one reference, in whatever style, into what it says of the work.

Nearly every style is authors, then perhaps the date, then the title, then the imprint. Blogs often
put the title first. A wrong field would be held against the writer, so a doubtful one is left empty.
"""

import re
from dataclasses import replace

from cruxmap.corpus.citations.mention import Written
from cruxmap.corpus.citations.references import authors, labels, locators, titles, venues, years
from cruxmap.corpus.citations.references.authors import UPPER, Byline
from cruxmap.corpus.citations.references.years import YEAR
from cruxmap.papers.names import split_name
from cruxmap.papers.record import ARXIV

# What follows the authors is read only this far. Anything further is an annotation.
_LONGEST = 900
_DITTO = re.compile(r"[-–—_―⸻]{2,20} ?[.,:]?|—[.,]")
_ORGANISATION = re.compile(
    rf"(?P<name>[^\W\d](?:[^.,:“\"(¦?]|\.(?=\S)){{1,90}}?)(?: \([^()]{{1,30}}\))?"
    rf"(?=\.? \((?:{YEAR}[a-z]?|{YEAR}, [\w ]{{3,14}}|n\.d\.)\)[.,:]? [^\s¦(\[–—-]"
    rf"|[.,] {YEAR}[a-z]?\. [^\s¦])"
)
_ONE_WORD = re.compile(rf"(?P<name>{UPPER}[\w&-]{{1,25}}|xAI)(?=\. [^\s¦]{{1,40}} [^\s¦])")
_AFFILIATION = re.compile(r"\.? \([^\d()]{2,40}\)(?=[.,]? \(?\d{4})")
_BEFORE_BYLINE = re.compile(r",? by |,? [-–—|] |—| \(|[.,] ")
_NO_TITLE = re.compile(
    rf"(?:(?:{UPPER}[\w&]{{0,11}}\.?|of|and|the|&) ?){{1,7}}+,? ?\(?(?:[Vv]ol\. ?)?[A-Z]?\d{{1,5}}"
    r"\)?(?:[,:;] ?| \(| )[A-Z]?\d"
)


def parse(text: str) -> Written:
    words, located = locators.take(text[labels.opening(text).end :])
    written = _fields(words.lstrip(f" {locators.GAP}:-–—") if words[:1] == locators.GAP else words)
    kind = written.type
    if not kind and any(work.scheme == ARXIV for work in located.identifiers):
        kind = "article"
    elif not kind and located.url and not located.identifiers:
        kind = "webpage"
    return replace(
        written,
        type=kind,
        identifiers=located.identifiers,
        alternatives=located.alternatives,
        url=located.url,
    )


def _fields(words: str) -> Written:
    if ditto := _DITTO.match(words):
        return _authors_first(words, Byline(end=ditto.end()))
    byline = authors.read(words)
    if affiliation := _AFFILIATION.match(words, byline.end):
        byline = byline._replace(end=affiliation.end()) if byline.names else byline
    dated = byline.names and years.after_authors(words, byline.end)
    if not dated and not byline.certain:
        if body := _ORGANISATION.match(words):
            if _is_capitalised(body["name"]):
                return _authors_first(words, Byline(({"literal": body["name"]},), end=body.end()))
        if written := _title_first(words[:_LONGEST]):
            return written
        if not byline.names and (body := _ONE_WORD.match(words)):
            byline = Byline((split_name(body["name"]),), end=body.end())
    written = _authors_first(words, byline)
    if byline.names and not byline.certain and not _bears_out(written, words[byline.end :]):
        return _authors_first(words, Byline())
    return written


def _is_capitalised(name: str) -> bool:
    return not any(word.islower() and len(word) > 3 for word in name.split())


def _bears_out(written: Written, rest: str) -> bool:
    """Whether capitalised words were a name, given what was read after them, and not a title."""
    if rest.startswith(":") and not titles.quoted(rest[1:].lstrip()):
        return len(written.authors) > 1
    return bool(written.title or (written.venue and written.year))


def _authors_first(words: str, byline: Byline) -> Written:
    date = years.after_authors(words, byline.end) if byline.end else None
    year, start = date or (None, byline.end)
    body = words[start : start + _LONGEST].lstrip(" .,;:-–—")
    title, imprint = ("", body) if byline.end and _lacks_title(body) else titles.split(body)
    venue, kind = venues.read(imprint)
    return Written(
        authors=byline.names,
        more_authors=byline.more,
        year=year if date else years.in_imprint(imprint),
        title=title if re.search(r"[^\W\d]{2}", title) else "",
        venue=venue,
        type=kind,
    )


def _lacks_title(body: str) -> bool:
    """Physics and chemistry go straight from the authors to the journal."""
    if re.match(
        r"(?i)arxiv\b(?! [a-oq-z])|preprint\b|in prep|submitted|in press|\(?\d{4}\)?\.?$", body
    ):
        return True
    journal = _NO_TITLE.match(body)
    # In "Deep Learning. Nature 521, 436" a whole word comes before the first stop.
    return journal is not None and not re.search(r"\w{9}\. |\w{2} \w{5,}\. ", journal[0])


def _title_first(words: str) -> Written | None:
    """Reads "Title - Author et al., 2022", "Title (Author, 2020)" and "Title, by Author"."""
    quoted = titles.quoted(words)
    for mark in _BEFORE_BYLINE.finditer(
        words, max(len(words) - len(quoted[1]) - 1, 0) if quoted else 1
    ):
        rest = words[mark.end() :]
        byline = authors.read(rest)
        if not byline.names or venues.begins(rest) and not _is_credit(rest, byline, mark[0]):
            continue
        if not (quoted and byline.certain) and not _is_credit(rest, byline, mark[0]):
            continue
        title, between = quoted or titles.split(words[: mark.start()])
        imprint = rest[byline.end :]
        venue, kind = venues.read(imprint.lstrip(")"))
        year = years.in_imprint(imprint if quoted else f"{between} {imprint}")
        return Written(byline.names, byline.more, year, title, venue, kind)
    return None


def _is_credit(rest: str, byline: Byline, mark: str) -> bool:
    if byline.more:
        return True
    if mark.strip() in (".", ",") or venues.is_named(rest[: byline.end]):
        return False
    dated = re.match(rf",? \(?{YEAR}", rest[byline.end :])
    if "by" in mark:
        return "," in mark or bool(dated) or byline.certain
    return bool(dated) or byline.certain
