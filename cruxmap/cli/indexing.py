"""`cruxmap reindex`."""

from argparse import Namespace

from claims.search import reindexing
from corpus.search import indexing
from cruxmap.cli.terminal import say


def reindex(options: Namespace) -> None:
    indexing.rebuild()
    reindexing.catch_up()
    say("The records are indexed afresh. Their texts follow while `serve` or `worker` runs.")
