"""The user's keys, kept wherever they can be: a manuscript cites them."""

import re

from cruxmap.papers import citekeys, library
from cruxmap.papers.bibliography.entry import Entry
from cruxmap.papers.models import Identifier, Paper
from cruxmap.papers.record import FORMER_KEY

_LONGEST = 180
# What BibTeX or an address cannot hold, and the slashes and dots that a browser tidies away.
_UNUSABLE = re.compile(r"""[\s,{}()\\#%~"=?<>]+|(?<![^/])\.{0,2}/|/\.{0,2}$|^\.{1,2}$""")


def usable(key: str) -> str:
    tidy = _UNUSABLE.sub("-", "".join(filter(str.isprintable, key))[:_LONGEST])
    return key if tidy == key else tidy.strip("-./")


class Keys:
    """The keys in use, ignoring case. Good for one transaction."""

    def __init__(self, in_file: set[str]) -> None:
        # A key that is made up must not be one that a later entry brings.
        self._in_file = in_file
        former = Identifier.objects.filter(scheme=FORMER_KEY).values_list("value", "paper")
        self._exact = dict(former) | dict(Paper.objects.order_by().values_list("citekey", "pk"))
        # 0 stands for no stored paper: a reserved key, or that of a paper not yet saved.
        self._taken = {key.lower(): pk for key, pk in self._exact.items()}
        self._taken |= dict.fromkeys(library.RESERVED_KEYS, 0)

    def owner(self, key: str) -> int | None:
        return self._exact.get(key) or self._taken.get(key.lower()) or None

    def for_new(self, entry: Entry) -> str:
        wanted = usable(entry.key)
        if not wanted or wanted.lower() in self._taken:
            wanted = citekeys.first_free(
                wanted or citekeys.propose(entry.record.csl),
                lambda key: key.lower() in self._taken or key.lower() in self._in_file,
            )
        self._take(wanted, 0)
        return wanted

    def further(self, entry: Entry, paper: Paper) -> list[str]:
        """Those of the entry's keys that the paper lacks and can have."""
        keys = []
        for key in filter(None, map(usable, (entry.key, *entry.former_keys))):
            is_free = key.lower() not in self._taken or key.lower() == paper.citekey.lower()
            if is_free and key not in self._exact:
                self._take(key, paper.pk or 0)
                keys.append(key)
        return keys

    def _take(self, key: str, paper: int) -> None:
        self._exact[key] = self._taken[key.lower()] = paper
