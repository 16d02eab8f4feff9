"""The user's keys, kept wherever they can be: a manuscript cites them."""

import re
from collections import defaultdict
from functools import cached_property

from cruxcore.history.log import EXAMPLE
from cruxcore.history.models import Event
from papers import citekeys
from papers.bibliography.entry import Entry
from papers.models import Identifier, Paper
from papers.record import FORMER_KEY
from papers.services import library

MADE_WAY = "Its key is that of another work in an imported bibliography."
_LONGEST = 180
_MOST_NEAR = 20
# What BibTeX or an address cannot hold, and the slashes and dots that a browser tidies away.
_UNUSABLE = re.compile(r"""[\s,{}()\\#%~"=?<>]+|(?<![^/])\.{0,2}/|/\.{0,2}$|^\.{1,2}$""")
_AUTHOR_AND_YEAR = re.compile(r"[a-z]+\d{4}")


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

    def owners(self, key: str) -> list[int]:
        """The paper with this key, and those that may have been given a suffix in its place."""
        return [*filter(None, [self.owner(key)]), *self._suffixed.get(key.lower(), ())]

    def near(self, entry: Entry) -> list[int]:
        """The papers whose keys start with the entry's author and year."""
        start = _AUTHOR_AND_YEAR.match(citekeys.propose(entry.record.csl))
        return self._by_start.get(start[0], [])[:_MOST_NEAR] if start else []

    def is_examples(self, paper: Paper) -> bool:
        """Whether its main key is one that only the example gave."""
        return paper.pk in self._examples and paper.citekey not in (paper.imported or ())

    def is_open_to(self, key: str, paper: Paper) -> bool:
        return self._taken.get(key.lower(), paper.pk) == paper.pk

    def promote(self, key: str, paper: Paper) -> None:
        self._take(key, paper.pk)
        self._examples.discard(paper.pk)

    def give_up(self, paper: Paper) -> str:
        """Free the paper's main key, and return another for it."""
        other = self._like(paper.citekey)
        self._take(other, paper.pk)
        self.free(paper.citekey)
        return other

    def free(self, key: str) -> None:
        del self._exact[key], self._taken[key.lower()]

    def for_new(self, entry: Entry) -> str:
        wanted = usable(entry.key)
        if not wanted or wanted.lower() in self._taken:
            wanted = self._like(wanted or citekeys.propose(entry.record.csl))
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

    @cached_property
    def _examples(self) -> set[int]:
        events = Event.objects.filter(object_type="paper").values_list("object_id", flat=True)
        made = set(events.filter(action="created", method=EXAMPLE))
        renamed = events.filter(object_id__any=made, before__has_key="citekey")
        return made - set(renamed.exclude(reason=MADE_WAY))

    @cached_property
    def _suffixed(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for key, pk in self._taken.items():
            stem, _, suffix = key.rpartition("-")
            if pk and stem and suffix.isdecimal():
                found[stem].append(pk)
        return found

    @cached_property
    def _by_start(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for key, pk in self._taken.items():
            if pk and (start := _AUTHOR_AND_YEAR.match(key)):
                found[start[0]].append(pk)
        return found

    def _like(self, stem: str) -> str:
        return citekeys.first_free(
            stem, lambda key: key.lower() in self._taken or key.lower() in self._in_file
        )

    def _take(self, key: str, paper: int) -> None:
        self._exact[key] = self._taken[key.lower()] = paper
