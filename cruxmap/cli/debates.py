"""`import` and `example`: whole debates in and out of the library."""

from argparse import Namespace
from pathlib import Path

from django.template.defaultfilters import pluralize

from claims.formats import importing
from claims.services import example
from cruxcore import limits
from cruxcore.errors import Unreadable
from cruxmap.accounts import actors
from cruxmap.cli.source_files import read_bytes
from cruxmap.cli.terminal import say


def import_debate(options: Namespace) -> None:
    path = Path(options.file)
    try:
        limits.check_size(path.stat().st_size)
        data = read_bytes(path)
    except Unreadable as error:
        raise Unreadable(f"{options.file}: {error}") from error
    except OSError as error:
        raise Unreadable(f"{options.file}: {error.strerror}") from error
    imported = importing.import_file(actors.of_command("import"), data, path.name)
    for debate in imported.debates:
        print(f"{debate.slug}  {debate.question}")
    counts = [
        f"{n} {kind.removesuffix('s')}{pluralize(n)}" for kind, n in imported.created.items() if n
    ]
    say(f"Added {', '.join(counts)}." if counts else "The library had all of it already.")
    for note in imported.notes:
        say(f"Note: {note}")


def change_example(options: Namespace) -> None:
    actor = actors.of_command()
    if options.action == "load":
        say(f"Loaded “{example.load(actor)}”")
    else:
        say(str(example.remove(actor)))
