"""A person's changes to a paper. What they set here, no catalogue overwrites."""

from collections.abc import Iterable
from typing import Any

from django.utils import timezone

from cruxmap.errors import Invalid
from cruxmap.folding import one_line, storable
from cruxmap.history.log import Actor, writing
from cruxmap.papers import library, names
from cruxmap.papers.models import Paper
from cruxmap.papers.record import set_subtitle


@writing()
def edit(actor: Actor, paper: Paper, *, version: int | None = None, **values: Any) -> None:
    """Set any of title, subtitle, authors, year, venue, abstract, kind, tags and retracted."""
    paper.refresh_from_db()
    csl, corrected, changes = dict(paper.csl), set(paper.corrected), {}
    for name, value in values.items():
        if value == getattr(paper, name):
            continue
        if name in ("kind", "tags", "retracted"):
            changes[name] = _checked(name, value)
            corrected |= {name} & {"retracted"}
            continue
        if name == "subtitle":
            csl = set_subtitle(csl, one_line(value))
            # A catalogue's title has its subtitle in it, so the two are kept or replaced together.
            corrected.add("title")
            continue
        field, stored = _as_csl(name, value)
        csl.pop(field, None)
        csl |= {field: stored} if stored else {}
        corrected.add(field)
    changes |= {"csl": csl, "corrected": sorted(corrected)}
    library.change(actor, paper, changes, version=version)


@writing()
def withdraw(actor: Actor, paper: Paper, reason: str = "") -> None:
    """Take a paper out of the library. Its links stop counting; nothing is deleted."""
    paper.refresh_from_db()
    when = paper.withdrawn_at or timezone.now()
    library.change(actor, paper, {"withdrawn_at": when}, action="withdrawn", reason=reason)


@writing()
def restore(actor: Actor, paper: Paper) -> None:
    paper.refresh_from_db()
    if paper.merged_into:
        kept = paper.merged_into.citekey
        raise Invalid(f"{paper.citekey} was merged into {kept}. Undo the merge to have it back.")
    library.change(actor, paper, {"withdrawn_at": None}, action="restored")


def _checked(name: str, value: Any) -> Any:
    if name == "kind" and value not in Paper.Kind.values:
        raise Invalid(f"A paper's kind is research or essay, not {value!r}.", "kind")
    return list(dict.fromkeys(_lines(value))) if name == "tags" else value


def _as_csl(name: str, value: Any) -> tuple[str, Any]:
    match name:
        case "title" if not one_line(value):
            raise Invalid("A paper needs a title.", "title")
        case "title":
            return "title", one_line(value)
        case "authors":
            return "author", [names.split_name(author) for author in _lines(value)]
        case "year" if value is not None and abs(value) > 9999:
            raise Invalid(f"{value} is not a year.", "year")
        case "year":
            return "issued", {"date-parts": [[value]]} if value else None
        case "venue":
            return "container-title", one_line(value)
        case "abstract":
            return "abstract", storable(value).strip()
    raise TypeError(f"A paper has no editable {name}.")


def _lines(values: Iterable[str]) -> list[str]:
    return [line for value in values if (line := one_line(value))]
