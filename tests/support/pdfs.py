"""Small real PDFs for tests. The same arguments always give the same bytes."""

import io

from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT, MARGIN = 612, 792, 72


def draw_pdf(draw, password=None):
    """The PDF that `draw(canvas)` paints."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(WIDTH, HEIGHT), invariant=True, encrypt=password)
    draw(canvas)
    canvas.save()
    return file.getvalue()


def make_pdf(pages: list[str], title=None, password=None) -> bytes:
    """A page for each text, with its lines wrapped and a blank line between paragraphs."""

    def draw(canvas):
        if title:
            canvas.setTitle(title)
        for number, page in enumerate(pages):
            blocks = [(title, "Helvetica-Bold", 18)] if title and number == 0 else []
            blocks += [(paragraph, "Helvetica", 10) for paragraph in page.split("\n\n")]
            y = HEIGHT - MARGIN
            for text, font, size in blocks:
                canvas.setFont(font, size)
                for line in simpleSplit(text, font, size, WIDTH - 2 * MARGIN):
                    assert y > 0, f"The text of page {number + 1} does not fit on it."
                    canvas.drawString(MARGIN, y, line)
                    y -= size * 1.2
                y -= 12
            canvas.showPage()

    return draw_pdf(draw, password)


def place_pdf(*pages, **metadata) -> bytes:
    """Each page is a list of (x, y, text) or (x, y, text, size, font), drawn in that order."""

    def draw(canvas):
        for key, value in metadata.items():
            getattr(canvas, f"set{key.title()}")(value)
        for page in pages:
            for x, y, text, *style in page:
                size, font = style or (10, "Courier")
                canvas.setFont(font, size)
                canvas.drawString(x, y, text)
            canvas.showPage()

    return draw_pdf(draw)


def column(text, x=MARGIN, y=700, size=10):
    """The text's lines, as typed in Courier, for `place_pdf`. Leading spaces indent."""
    return [
        (
            x + 0.6 * size * (len(row) - len(row.lstrip())),
            y - 1.2 * size * n,
            row.strip(),
            size,
            "Courier",
        )
        for n, row in enumerate(text.split("\n"))
        if row
    ]
