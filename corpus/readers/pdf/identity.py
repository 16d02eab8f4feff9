"""What a PDF says of itself: its title, authors and identifiers. A wrong one is worse than none."""

import re
from collections.abc import Iterable

from corpus.readers.pdf import running_heads
from corpus.readers.pdf.hyphens import Spelling
from corpus.readers.pdf.layout import Line, Page, Paragraph
from cruxcore.text.normalize import letters, one_line, words
from papers import identifiers
from papers.record import ARXIV, DOI, WorkId

_JUNK_TITLE = re.compile(
    r"^microsoft \w+ -|\.(?:docx?|dvi|tex|pdf|e?ps|rtf|odt|indd|qxd|txt|pptx?)$|^doi:|^[a-z]:\\"
    r"|^(?:untitled|unknown|no title|title|document|paper|draft|slide|abstract|introduction"
    r"|references|contents|(?:(?:original|research|review) )?(?:article|paper)|open access)[ \d-]*$"
    r"|^\S*[\d_/]\S*$",
    re.IGNORECASE,
)
_SELF_CITATION = re.compile(
    r"reference format|cite (?:this|as)|to cite|^citation:|link to this article", re.IGNORECASE
)
_IMPRINT = re.compile(r"©|\bIS[BS]N\b|\bcopyright\b|\breceived:? (?:\d|\w+ \d)", re.IGNORECASE)
_ANOTHER_WORK = re.compile(
    r"\b(?:see|cf|data(?:sets?)?|code|software|supplementa\w+|original|erratum|correction|comment"
    r"|reply|refers|version of|available (?:at|from))\b|^\[?\d{1,2}[\]. ] ?[A-Zh]|^\dhttp",
    re.IGNORECASE,
)
_DOI_LABEL = re.compile(r"(?:doi|digital object identifier|https?|dx|org|\W)*", re.IGNORECASE)


def title(lines: list[Line], stated: str, body: float, spelling: Spelling) -> str | None:
    """The largest type on page one, unless the metadata's title is also printed there."""
    stated = one_line(stated)
    if not _is_title(stated):
        stated = ""
    printed = _largest(lines, body, spelling)
    key = letters(stated)
    if key and key in letters(" ".join(line.text for line in lines[:40])):
        # Metadata is often cut short; a footnote's mark is not worth preferring the page for.
        cut_short = printed and key in letters(printed) and len(letters(printed)) > len(key) + 2
        return printed if cut_short else stated
    # Metadata that the page does not bear out is often left over from a template.
    return printed or (stated if stated and not lines else None)


def authors(stated: str, lines: list[Line]) -> tuple[str, ...]:
    """The metadata's authors, if page one names them all: often it is only whoever typed it."""
    separator = r";|\band\b|&" if ";" in stated else r",|\band\b|&"
    names = [name for part in re.split(separator, stated) if (name := one_line(part))]
    printed = letters(" ".join(line.text for line in lines))
    named = all(
        2 <= len(words(name)) <= 6 and all(word in printed for word in words(name))
        for name in names
    )
    return tuple(names) if named else ()


def arxiv_id(page: Page) -> WorkId | None:
    return _only(ARXIV, (line.text for line in page.lines if running_heads.is_stamp(line, page)))


def stated_doi(values: Iterable[str]) -> WorkId | None:
    return _only(DOI, values)


def subject_doi(subject: str) -> WorkId | None:
    """Publishers put the journal, volume and DOI in the Subject; authors put their abstract."""
    is_imprint = len(subject.split()) <= 20 and not _ANOTHER_WORK.search(subject)
    return _only(DOI, [subject]) if is_imprint else None


def printed_doi(
    page: Page, paragraphs: list[Paragraph], around: set[Line], title: str | None
) -> WorkId | None:
    """The DOI of the first page's "cite as" note or imprint, or alone in its head or foot."""
    texts = [line.text for line in page.lines if line in around]
    announced = False
    for paragraph in paragraphs:
        if paragraph[0].page or (paragraph[0].level and "references" in words(paragraph[0].text)):
            break
        text = "\n".join(line.text for line in paragraph if not line.page)
        cites = bool(_SELF_CITATION.search(text))
        if (cites or announced) and title and letters(title) in letters(text):
            texts.append(text)
        elif not _ANOTHER_WORK.search(text):
            imprint = bool(_IMPRINT.search(text))
            texts += [
                line.text
                for line in paragraph
                if not line.page
                and not line.text.endswith(("-", "/"))
                and (page.in_margin(line, 0.2) if imprint else _stands_alone(paragraph, page))
            ]
        announced = cites
    return _only(DOI, texts)


def _stands_alone(paragraph: Paragraph, page: Page) -> bool:
    """Whether this is the journal's line above the text, or a mere DOI below it."""
    line = paragraph[0]
    if line.y > (page.top + page.bottom) / 2:
        return len(paragraph) <= 3 and page.in_margin(line, 0.08)
    label, start, rest = line.text.partition("10.")
    bare = bool(start) and " " not in rest and bool(_DOI_LABEL.fullmatch(label))
    return bare and len(paragraph) == 1 and page.in_margin(line, 0.12)


def _only(scheme: str, texts: Iterable[str]) -> WorkId | None:
    ids = {found.id for text in texts for found in identifiers.find(text)}
    ids = {work for work in ids if work.scheme == scheme}
    # A template's placeholder, such as 10.1145/nnnnnnn.nnnnnnn, names no work.
    ids = {work for work in ids if not re.search("nnnn|xxxx", work.value)}
    return ids.pop() if len(ids) == 1 else None


def _is_title(text: str) -> bool:
    return 3 <= len(letters(text)) <= 300 and not _JUNK_TITLE.search(text)


def _largest(lines: list[Line], body: float, spelling: Spelling) -> str | None:
    blocks: list[list[Line]] = []
    for line in lines:
        if not line.upright:
            continue
        last = blocks[-1][-1] if blocks else None
        if last and line.same_size(last.size) and 0 < last.y - line.y < 2 * line.size:
            blocks[-1].append(line)
        else:
            blocks.append([line])
    for block in sorted(blocks, key=lambda block: (-block[0].size, -block[0].y)):
        if block[0].size < 1.12 * body:
            break
        if block[0].level and block[0].text[0].isdigit():
            continue
        text = block[0].text
        for line in block[1:]:
            text = "".join(spelling.join(text, line.text)) + line.text
        text = one_line(text).rstrip("*∗†‡⋆ ")
        if _is_title(text):
            return text
    return None
