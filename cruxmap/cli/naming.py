"""The paper or debate that an argument names."""

from cruxmap.claims.models import Debate
from cruxmap.errors import Invalid
from cruxmap.folding import storable
from cruxmap.papers import library
from cruxmap.papers.models import Paper


def paper_named(citekey: str) -> Paper:
    if not (paper := library.by_citekey(citekey)):
        raise Invalid(f"The library has no paper with the citekey {citekey!r}.")
    return paper


def debate_named(slug: str) -> Debate:
    """The error lists the slugs, which no command does."""
    if not (debate := Debate.objects.active().filter(slug=storable(slug)).first()):
        raise Invalid(f"There is no debate {slug!r}. Debates: {slugs()}.")
    return debate


def slugs() -> str:
    return ", ".join(Debate.objects.active().values_list("slug", flat=True)) or "none yet"
