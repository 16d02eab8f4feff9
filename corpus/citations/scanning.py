"""The part of finding a document's citations that runs in a child process."""

from corpus.citations.mention import Mention
from corpus.readers.reading import Reading
from cruxcore import limits
from cruxcore.errors import Unreadable


def mentions(reading: Reading, prose: bool) -> list[Mention]:
    # The finder is slow to import, and only the child needs it.
    from corpus.citations.finding import find

    found = find(reading, prose)
    if len(found) > limits.CITATIONS:
        raise Unreadable(f"there are {len(found):,}, and the limit is {limits.CITATIONS:,}.")
    return found
