"""Changing a test PDF as a reader's program would, and reading back what a box covers."""

import io

import pypdfium2 as pdfium
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, FloatObject, NameObject, TextStringObject


def changed(data, change):
    writer, file = PdfWriter(clone_from=io.BytesIO(data)), io.BytesIO()
    change(writer)
    writer.write(file)
    return file.getvalue()


def highlighted(data, words, comment="", kind="Highlight", page=0, occurrence=0, strip=None):
    with pdfium.PdfDocument(data) as document:
        text = document[page].get_textpage()
        search = text.search(words)
        place = [search.get_next() for _ in range(occurrence + 1)][-1]
        lines = [text.get_rect(n) for n in range(text.count_rects(*place))]
    if strip:
        lines = [(x, y + strip[0], right, y + strip[1]) for x, y, right, _ in lines]
    corners = [n for x, y, right, top in lines for n in (x, top, right, top, x, y, right, y)]
    entries = {
        "/Subtype": NameObject(f"/{kind}"),
        "/Rect": ArrayObject(map(FloatObject, lines[0])),
        "/QuadPoints": ArrayObject(map(FloatObject, corners)),
        "/Contents": TextStringObject(comment),
    }
    annotation = DictionaryObject({NameObject(key): value for key, value in entries.items()})
    return changed(data, lambda writer: writer.add_annotation(page, annotation))


def under(data, boxes):
    """The words in these boxes of upright, uncropped pages."""
    found = []
    with pdfium.PdfDocument(data) as document:
        for number, left, top, width, height in boxes:
            page = document[number - 1]
            wide, high = page.get_size()
            middle = (1 - top - height / 2) * high
            area = left * wide + 0.5, middle - 2, (left + width) * wide - 0.5, middle + 1
            found.append(page.get_textpage().get_text_bounded(*area).strip())
    return found
