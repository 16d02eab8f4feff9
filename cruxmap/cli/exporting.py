"""`export`: a bibliography, or a whole debate."""

import sys
from argparse import Namespace

from cruxmap.claims import selection
from cruxmap.claims.exchange.exporting import export_debate
from cruxmap.claims.models import Debate
from cruxmap.cli.arguments import PAPER_FILTERS
from cruxmap.errors import Invalid
from cruxmap.papers import export as bibliographies


def export(options: Namespace) -> None:
    filters = {name: value for name in PAPER_FILTERS if (value := getattr(options, name))}
    if options.format == "json":
        print(export_debate(_debate(filters), quotes=not options.no_quotes))
    else:
        sys.stdout.writelines(bibliographies.named(options.format).write(selection.select(filters)))


def _debate(filters: dict[str, str]) -> Debate:
    debates = Debate.objects.active()
    debate = debates.filter(slug=filters.get("debate", "")).first()
    if not debate or len(filters) > 1:
        slugs = ", ".join(debates.values_list("slug", flat=True)) or "none yet"
        raise Invalid(f"A debate file needs --debate and no other filter. Debates: {slugs}.")
    return debate
