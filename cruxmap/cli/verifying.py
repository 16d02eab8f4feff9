"""`cruxmap verify`."""

from argparse import Namespace

from django.template.defaultfilters import pluralize

from cruxmap.cli.terminal import say
from cruxmap.maintenance import verify as maintenance_verify


def verify(options: Namespace) -> int:
    count = 0
    for problem in maintenance_verify.problems():
        print(problem, flush=True)
        count += 1
    if count:
        say(f"Found {count:,} problem{pluralize(count)}. Nothing was changed.")
    else:
        say("The library is sound: its files, quotes, statuses, history and search index agree.")
    return 1 if count else 0
