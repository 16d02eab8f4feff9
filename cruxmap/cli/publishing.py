"""`publish`: a debate as a static site."""

from argparse import Namespace
from pathlib import Path

from cruxmap import folding
from cruxmap.claims.models import Debate
from cruxmap.cli.terminal import say
from cruxmap.errors import Invalid
from cruxmap.pages.publishing import site, storing
from cruxmap.pages.publishing.public import Public


def publish(options: Namespace) -> None:
    debates = Debate.objects.active()
    debate = debates.filter(slug=folding.storable(options.slug)).first()
    if not debate:
        slugs = ", ".join(debates.values_list("slug", flat=True)) or "none yet"
        raise Invalid(f"There is no debate {options.slug!r}. Debates: {slugs}.")
    folder = Path(options.folder)
    names = storing.to_folder(site.files(Public(debate, not options.no_quotes)), folder)
    pages = sum(name.endswith(".html") for name in names)
    say(f"Published “{debate}” in {pages} pages. Open {folder / 'index.html'}")
