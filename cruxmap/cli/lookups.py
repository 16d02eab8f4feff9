"""The paper or debate that an argument names."""

from claims.models import Debate
from cruxcore.errors import Invalid
from cruxcore.text.normalize import storable
from papers.models import Paper
from papers.services import library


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
