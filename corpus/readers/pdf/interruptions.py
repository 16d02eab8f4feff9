"""Rejoin a paragraph that footnotes or a figure cut in two at a column or page break.

What came between is moved to just before or after the paragraph, and never to another page.
"""

from corpus.readers.pdf.layout import Line, Paragraph
from corpus.readers.pdf.paragraphs import ends_sentence, is_below, is_caption, stops_short

# A figure's labels are a paragraph each.
_LONGEST_INTERRUPTION = 200


def rejoin(paragraphs: list[Paragraph]) -> list[Paragraph]:
    done: list[Paragraph] = []
    waiting = paragraphs[::-1]
    while waiting:
        paragraph = waiting.pop()
        while distance := _distance_to_rest(paragraph, waiting):
            *between, rest = (waiting.pop() for _ in range(distance))
            done += [other for other in between if other[0].page < rest[0].page]
            waiting += [other for other in reversed(between) if other[0].page == rest[0].page]
            paragraph = paragraph + rest
        done.append(paragraph)
    return done


def _distance_to_rest(paragraph: Paragraph, waiting: list[Paragraph]) -> int:
    last = paragraph[-1]
    if last.level or not _is_wide(last) or last.slack > 4 * last.size or ends_sentence(last):
        return 0
    for distance, other in enumerate(waiting[:-_LONGEST_INTERRUPTION:-1], 1):
        line = other[0]
        if line.level or line.page > last.page + 1:
            break
        is_prose = len(other) > 1 or ends_sentence(line)
        if line.same_size(last.size) and is_prose and not is_caption(line):
            between = waiting[len(waiting) - distance + 1 :]
            fits = distance > 1 and _resumes(last, other) and _can_move(between, paragraph, other)
            if fits:
                return distance
            if _is_wide(line):
                break
    return 0


def _resumes(last: Line, rest: Paragraph) -> bool:
    line = rest[0]
    if is_below(last, line) or stops_short(last, line) or not line.upright:
        return False
    if line.text[0].islower():
        return True
    return len(rest) > 1 and _is_wide(line) and abs(line.left - rest[1].left) < 1 and line.slack < 2


def _can_move(between: list[Paragraph], paragraph: Paragraph, rest: Paragraph) -> bool:
    """Whether every line in between can stay on its own page."""
    pages = {paragraph[0].page, rest[-1].page}
    return all(other[0].page == other[-1].page and other[0].page in pages for other in between)


def _is_wide(line: Line) -> bool:
    return line.right - line.left > 15 * line.size
