"""The views of a debate, in the order that a newcomer needs them."""

from django import template

register = template.Library()

# Each has the URL name "debate-<key>", but for the first.
_MAIN = {
    "positions": "Overview",
    "map": "Map",
    "cruxes": "Cruxes",
    "papers": "Papers by position",
    "evidence": "Evidence table",
    "readings": "Read both ways",
}
_MORE = {
    "compare": "Compare two essays",
    "weak-spots": "Weak spots",
    "definitions": "Definitions",
    "what-if": "What if",
    "decisions": "Decisions",
    "changes": "What changed",
    "missing": "Missing works",
}
_PUBLIC = {key: _MAIN[key] for key in ("positions", "map", "cruxes", "papers")} | {
    "bibliography": "Bibliography"
}


@register.simple_tag(takes_context=True)
def debate_views(context: template.Context) -> dict[str, list[tuple[str, str, str]]]:
    """The main views and the rest, each as its key, its label and its URL name."""
    main, more = (_PUBLIC, {}) if context.get("public") else (_MAIN, _MORE)
    return {
        group: [(k, label, "debate" if k == "positions" else f"debate-{k}") for k, label in views]
        for group, views in (("main", main.items()), ("more", more.items()))
    }
