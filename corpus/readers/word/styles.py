"""What Word keeps apart from the text: which styles are headings, and how lists are numbered."""

import re
from collections.abc import Iterator

from corpus.readers.word.package import Element, value

_LONGEST_ANCESTRY = 10


class Styles:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {style.get("styleId"): style for style in styles.iter("style")}
        shapes = {shape.get("abstractNumId"): shape for shape in numbering.iter("abstractNum")}
        self._levels: dict[tuple[str, int], Element] = {}
        self._starts: dict[tuple[str, int], int] = {}
        self._counts: dict[str, dict[int, int]] = {}
        for used in numbering.iter("num"):
            for level in shapes.get(value(used, "abstractNumId"), used).iter("lvl"):
                place = used.get("numId"), _number(level.get("ilvl"), 0)
                self._levels[place] = level
                self._starts[place] = _number(value(level, "start"), 1)
            for change in used.iter("lvlOverride"):
                if start := value(change, "startOverride"):
                    place = used.get("numId"), _number(change.get("ilvl"), 0)
                    self._starts[place] = _number(start, 1)

    def name(self, paragraph: Element) -> str:
        """The style's own name, which unlike its id is English in every edition of Word."""
        used = value(paragraph, "pPr/pStyle") or ""
        return ((used in self._styles and value(self._styles[used], "name")) or used).lower()

    def setting(self, element: Element, path: str) -> str | None:
        """A paragraph's "pPr/…" or a run's "rPr/…", its own or its style's."""
        found = (value(source, path) for source in self._ancestry(element))
        return next(filter(None, found), None)

    def _ancestry(self, element: Element) -> Iterator[Element]:
        yield element
        parent = value(element, f"{element.tag}Pr/{element.tag}Style")
        for _ in range(_LONGEST_ANCESTRY):
            if parent not in self._styles:
                return
            yield self._styles[parent]
            parent = value(self._styles[parent], "basedOn")

    def heading(self, paragraph: Element) -> int:
        """The paragraph's level as a heading, or 0."""
        name = self.name(paragraph)
        if named := re.fullmatch(r"heading ?([1-9])", name):
            return min(int(named[1]), 6)
        outline = _number(self.setting(paragraph, "pPr/outlineLvl"), 9)
        return 1 if name == "title" else min(outline + 1, 6) if outline < 9 else 0

    def next_label(self, paragraph: Element) -> str:
        """Count a list's item, and give its number as Word shows it. A bullet has none."""
        used = self.setting(paragraph, "pPr/numPr/numId") or ""
        depth = _number(self.setting(paragraph, "pPr/numPr/ilvl"), 0)
        level = self._levels.get((used, depth))
        if level is None or value(level, "numFmt") in ("bullet", "none"):
            return ""
        counts = {at: n for at, n in self._counts.get(used, {}).items() if at <= depth}
        counts[depth] = counts.get(depth, self._starts[used, depth] - 1) + 1
        self._counts[used] = counts

        def shown(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            form = value(self._levels.get((used, at), level), "numFmt") or ""
            return _numeral(counts.get(at, 1), form)

        return re.sub(r"%([1-9])", shown, (value(level, "lvlText") or f"%{depth + 1}.")[:40])


def _number(written: str | None, default: int) -> int:
    return int(written) if written and re.fullmatch("[0-9]{1,6}", written) else default


def _numeral(number: int, form: str) -> str:
    numeral = str(number)
    if form.endswith("Letter") and 0 < number <= 26:
        numeral = chr(ord("a") + number - 1)
    elif form.endswith("Roman") and 0 < number < 40:
        units = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
        numeral = "x" * (number // 10) + units[number % 10]
    return numeral.upper() if form.startswith("upper") else numeral
