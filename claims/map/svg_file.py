"""A view of the map as an SVG file that needs nothing else: no script, link or outside style."""

import re

from django.template.loader import render_to_string

from claims.map import text_wrap
from claims.map.argument import Argument
from claims.map.drawing import draw
from claims.map.selection import Selection
from claims.reasoning.graph import Kind
from cruxcore.text import normalize

_MARGIN = 24
_NARROWEST = 680
_TITLE_SIZE, _TITLE_LEADING = 20, 26
_NOTE_SIZE, _NOTE_LEADING = 12, 17
_LEGEND_STEP = 130
# Text may hold these, and XML may not.
_NOT_XML = re.compile("[\ufffe\uffff]")


def svg(question: str, argument: Argument, selection: Selection) -> str:
    drawing = draw(argument, selection)
    measure = max(drawing.width, _NARROWEST)
    title = text_wrap.wrap(question, _TITLE_SIZE * 1.05, measure)
    notes = text_wrap.wrap(_caption(argument, selection), _NOTE_SIZE, measure)
    top = len(title) * _TITLE_LEADING + 24
    legend = top + drawing.height + 32
    context = {
        "still": True,
        "question": question,
        "drawing": drawing,
        "kinds": [kind.value for kind in Kind],
        "title": [(line, 18 + n * _TITLE_LEADING) for n, line in enumerate(title)],
        "legend": [(kind.value, n * _LEGEND_STEP, legend) for n, kind in enumerate(Kind)],
        "notes": [(line, legend + 26 + n * _NOTE_LEADING) for n, line in enumerate(notes)],
        "margin": _MARGIN,
        "left": (measure - drawing.width) // 2,
        "top": top,
        "width": measure + 2 * _MARGIN,
        "height": legend + 12 + len(notes) * _NOTE_LEADING + 2 * _MARGIN,
    }
    return _NOT_XML.sub(
        "", normalize.storable(render_to_string("map/picture.svg", context))
    ).strip()


def _caption(argument: Argument, selection: Selection) -> str:
    view = selection.view
    essay = argument.essays[view.essay].name if view.essay else ""
    filters = ", ".join(filter(None, (essay, view.status, view.kind)))
    return (
        f"Claims shown: {selection.claims_shown} of {len(argument.claims)}. "
        + (f"Filtered by: {filters}. " if filters else "")
        + "A status describes the evidence in the library that this came from, not the truth."
    )
