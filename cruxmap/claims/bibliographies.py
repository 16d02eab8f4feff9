"""Every way to write out a list of papers. The pages, the API and the command line all ask here."""

from collections.abc import Iterator, Mapping
from typing import IO, Any, NamedTuple

from cruxmap.batches import batched
from cruxmap.claims import annotated, outline, selection
from cruxmap.errors import Invalid
from cruxmap.papers import export
from cruxmap.papers.bibliography import apa, styled

_PIECES_AT_ONCE = 100


class Format(NamedTuple):
    label: str
    suffix: str
    media_type: str


class Written(NamedTuple):
    format: Format
    pieces: Iterator[str]


FORMATS = {name: Format(f.label, f.suffix, f.media_type) for name, f in export.FORMATS.items()} | {
    "annotated": Format("Annotated bibliography", "md", "text/markdown"),
    "outline": Format("Review outline", "outline.md", "text/markdown"),
}


def offered(choices: Mapping[str, Any]) -> dict[str, str]:
    """The names and labels of the formats that suit these filters."""
    whole = _is_whole_debate(choices)
    return {name: form.label for name, form in FORMATS.items() if whole or name != "outline"}


def write(name: str | None, choices: Mapping[str, Any], style: IO[bytes] | None = None) -> Written:
    """The papers that pass the filters. Whatever is wrong is raised before the first piece.

    A CSL `style` takes the place of APA.
    """
    name = name or ("bibtex" if style is None else "apa")
    if name not in FORMATS:
        raise Invalid(f"There is no format {name!r}. Choose from: {', '.join(FORMATS)}.", "format")
    chosen = selection.checked(choices)
    keys = selection.keys(chosen, choices.get("keys"))
    if style is not None:
        if name not in ("apa", "html"):
            raise Invalid(f"A style goes with the format apa or html, not {name}.", "format")
        source, output = style.read(styled.LARGEST_STYLE + 1), "plain" if name == "apa" else name
        text = [styled.write(export.entries(chosen.qs, keys), source, output)]
        pieces = apa.page(text) if name == "html" else iter(text)
    elif name == "outline":
        if not _is_whole_debate(choices):
            raise Invalid("An outline needs a debate, and no other filter.", "debate")
        pieces = outline.write(chosen.form.cleaned_data["debate"])
    elif name == "annotated":
        pieces = annotated.write(chosen.qs, chosen.form.cleaned_data)
    else:
        pieces = export.named(name).write(chosen.qs, keys)
    return Written(FORMATS[name], _gathered(pieces))


def _gathered(pieces: Iterator[str]) -> Iterator[str]:
    """A web server wakes another thread to send each piece, which costs more than writing it."""
    for some in batched(pieces, _PIECES_AT_ONCE):
        yield "".join(some)


def _is_whole_debate(choices: Mapping[str, Any]) -> bool:
    given = {name for name in selection.PaperFilter.base_filters if choices.get(name)}
    return given - {"ordering"} == {"debate"}
