"""`cruxmap reindex`."""

from argparse import Namespace

from cruxmap.claims.search import upkeep
from cruxmap.cli.terminal import say
from cruxmap.corpus.search import indexing


def reindex(options: Namespace) -> None:
    indexing.rebuild()
    upkeep.catch_up()
    say("The records are indexed afresh. Their texts follow while `serve` or `worker` runs.")
