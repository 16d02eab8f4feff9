"""`publish`: a debate as a static site."""

from argparse import Namespace
from pathlib import Path

from claims.publishing import public_release
from claims.services import publications
from cruxcore.errors import CruxmapError
from cruxmap.accounts import actors
from cruxmap.cli.lookups import debate_named
from cruxmap.cli.terminal import say, say_left_out
from cruxmap.pages.publishing import site, storing


def publish(options: Namespace) -> None:
    debate, folder, quotes = debate_named(options.slug), Path(options.folder), not options.no_quotes
    release = public_release.for_site(
        debate, quotes=quotes, include_private=options.include_private
    )
    names = storing.to_folder(site.files(release, quotes), folder)
    pages = sum(name.endswith(".html") for name in names)
    say_left_out(release.left_out.sentences())
    say(f"Published “{debate}” in {pages} pages. Open {folder / 'index.html'}")


def catch_up() -> None:
    """Keep readable the debates that an earlier release showed live."""
    for debate in publications.unpublished():
        say(f"Making the pages of the public debate “{debate}”.")
        try:
            publications.publish(actors.of_command("upgrade"), debate)
        except CruxmapError as error:
            say(f"Warning: they were not made. {error}")
