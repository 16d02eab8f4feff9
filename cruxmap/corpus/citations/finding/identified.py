"""arXiv ids and DOIs outside the reference list, in the text or behind a link. None is lost."""

from dataclasses import replace

from cruxmap.corpus.citations.finding import attachment
from cruxmap.corpus.citations.finding.sheet import Sheet
from cruxmap.corpus.citations.mention import Form, Written
from cruxmap.papers import identifiers
from cruxmap.papers.identifiers import Found


def mark(sheet: Sheet) -> None:
    for found in identifiers.find(sheet.text):
        if not _held(sheet, found.start, found.end, found):
            start, written = attachment.before(sheet, found.start, found.end)
            _add(sheet, start, found.end, written, found)
    for start, end, url in sheet.reading.links:
        for found in identifiers.find(url):
            if start < end and not _held(sheet, start, end, found):
                taken = sheet.owners(start, end)
                written = Written() if taken else attachment.of_link(sheet, start, end)
                _add(sheet, start, end, written, found)


def _add(sheet: Sheet, start: int, end: int, written: Written, found: Found) -> None:
    written = replace(written, identifiers=(found.id,), alternatives=found.alternatives)
    sheet.add(Form.IDENTIFIER, start, end, written)


def _held(sheet: Sheet, start: int, end: int, found: Found) -> bool:
    """Whether a mention at this place has the identifier. A reference with none is given it."""
    owners = sorted(sheet.cited(start, end))
    for index in owners:
        written = sheet.mentions[index].written
        if found.id in (*written.identifiers, *written.alternatives):
            return True
    for index in owners:
        mention = sheet.mentions[index]
        if mention.form is Form.REFERENCE and not mention.written.identifiers:
            given = replace(
                mention.written, identifiers=(found.id,), alternatives=found.alternatives, url=""
            )
            sheet.amend(index, given)
            return True
    return False
