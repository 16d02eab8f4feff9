"""Defining a sense of a term, and saying which claims use it."""

from typing import Any

from claims.models import Claim, Definition
from claims.reasoning.senses import term_key
from claims.services import validation
from corpus.models import Passage
from corpus.services import passages
from cruxcore.errors import Invalid
from cruxcore.history import log
from cruxcore.history.log import Actor, writing
from cruxcore.text import normalize
from papers.models import Paper


@writing()
def create(
    actor: Actor, term: str, sense: str, source: Paper | None = None, quote: str = ""
) -> Definition:
    """The same sense from the same source is returned, not made again, and gains the quote.

    A twin would make two claims that mean the same look as if they differed.
    """
    words = _checked({"term": term, "sense": sense})
    if source:
        validation.not_withdrawn(source, "source")
    passage = _passage(actor, source, quote)
    for twin in Definition.objects.active().filter(sense=words["sense"], source=source):
        if term_key(twin.term) == term_key(term):
            log.update(actor, twin, {"passage": twin.passage or passage})
            return twin
    return log.create(actor, Definition(source=source, passage=passage, **words))


@writing()
def edit(
    actor: Actor, definition: Definition, *, version: int | None = None, **values: Any
) -> None:
    """Set any of `term`, `sense`, `source` and `quote`. A new source drops the old one's quote."""
    definition.refresh_from_db()
    quote = values.pop("quote", None)
    source = values.get("source", definition.source)
    if source != definition.source:
        if source:
            validation.not_withdrawn(source, "source")
        values["passage"] = _passage(actor, source, quote or "")
    elif quote is not None:
        # A passage known only by its fingerprint has no words yet, so an empty quote keeps it.
        held = definition.passage.quote if definition.passage else ""
        if normalize.one_line(quote) != normalize.one_line(held):
            values["passage"] = _passage(actor, source, quote)
    log.update(actor, definition, _checked(values), version=version)


@writing()
def use(actor: Actor, claim: Claim, definition: Definition) -> None:
    validation.not_withdrawn(claim, "claim")
    validation.not_withdrawn(definition, "definition")
    log.set_related(actor, claim, "definitions", [*claim.definitions.all(), definition])


@writing()
def stop_using(actor: Actor, claim: Claim, definition: Definition) -> None:
    log.set_related(actor, claim, "definitions", claim.definitions.exclude(pk=definition.pk))


def _checked(values: dict[str, Any]) -> dict[str, Any]:
    missing = {"term": "Say which word is defined.", "sense": "Say what the word means here."}
    given = (name for name in missing if name in values)
    return values | {name: validation.line(values[name], name, missing[name]) for name in given}


def _passage(actor: Actor, source: Paper | None, quote: str) -> Passage | None:
    if not quote.strip():
        return None
    if not source:
        raise Invalid("A quote needs the paper that it comes from.", "quote")
    return passages.quote(actor, source, quote)
