"""`publish`: a debate as a static site."""

from argparse import Namespace
from pathlib import Path

from cruxmap.cli.naming import debate_named
from cruxmap.cli.terminal import say
from cruxmap.pages.publishing import site, storing
from cruxmap.pages.publishing.public import Public


def publish(options: Namespace) -> None:
    debate = debate_named(options.slug)
    folder = Path(options.folder)
    names = storing.to_folder(site.files(Public(debate, not options.no_quotes)), folder)
    pages = sum(name.endswith(".html") for name in names)
    say(f"Published “{debate}” in {pages} pages. Open {folder / 'index.html'}")


def catch_up() -> None:
    pass
