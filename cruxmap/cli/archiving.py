"""`backup` and `restore`."""

import signal
import sys
from argparse import Namespace
from pathlib import Path

from cruxmap.cli.terminal import say
from cruxmap.corpus.models import Document
from cruxmap.keeping import backup as saving
from cruxmap.keeping import restore as restoring
from cruxmap.keeping.manifest import Manifest

_MOST_NAMED = 20


def backup(options: Namespace) -> None:
    _tidy_up_when_stopped()
    made = saving.write(path := Path(options.file))
    _warn(made.absent_files, "Missing from the store, and so from the backup")
    _warn(made.damaged_files(), "Damaged in the store, and saved as it is")
    say(f"Backed up the library to {path} ({_contents(made)}).")


def restore(options: Namespace) -> None:
    _tidy_up_when_stopped()
    done = restoring.restore(Path(options.file), options.replace)
    if done.replaced:
        say(f"The library that was here is in {done.replaced}.")
    _warn(done.missing_files, "Neither in the backup nor in the store")
    _warn(done.manifest.damaged_files(), "Damaged before the backup was made")
    if done.changed_values:
        say(
            "Postgres cannot store NUL or half a surrogate pair, so each became U+FFFD "
            f"(values changed: {done.changed_values:,})."
        )
    when = f"{done.manifest.made_at:%Y-%m-%d %H:%M} UTC"
    say(f"Restored the library as it was at {when} ({_contents(done.manifest)}).")
    say("The accounts and tokens are now the backup's, and everybody has to sign in again.")


def _tidy_up_when_stopped() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))


def _contents(made: Manifest) -> str:
    rows = sum(table.rows for table in made.tables.values())
    return f"rows: {rows:,}, files: {len(made.files):,}"


def _warn(hashes: list[str], trouble: str) -> None:
    for file_hash in hashes[:_MOST_NAMED]:
        document = Document.objects.filter(file_hash=file_hash).first()
        name = f" ({document} of {document.paper.citekey})" if document else ""
        say(f"{trouble}: the file {file_hash}{name}.")
    if len(hashes) > _MOST_NAMED:
        say(f"And {len(hashes) - _MOST_NAMED:,} more: `cruxmap verify` lists them.")
