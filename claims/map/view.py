"""The map's state, as it is kept in the query string: `?focus=12&show=r34.5_f12.6`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlencode

from claims.reasoning.graph import Kind, Status

_ID = re.compile(r"[0-9]{1,18}")
PAIR = r"([a-z]-?[0-9]{0,18})\.(-?[0-9]{1,18})"


@dataclass(frozen=True)
class View:
    # The claim that stands in the middle in place of the positions.
    focus: int | None = None
    # How many cards a branch shows, where that is not the number it opens with.
    shown: Mapping[str, int] = field(default_factory=dict)
    # Each is a branch and a link that it shows, whatever the link's rank and the filters.
    pinned: frozenset[tuple[str, int]] = frozenset()
    # The filters. An essay goes by its citekey.
    essay: str = ""
    status: str = ""
    kind: str = ""
    # The claim in the side panel.
    claim: int | None = None

    @classmethod
    def read(cls, query: Mapping[str, str]) -> Self:
        """Unreadable parts are passed over, so that an address cut short still opens a map."""
        status, kind = query.get("status", ""), query.get("kind", "")
        return cls(
            focus=read_id(query.get("focus", "")),
            shown={key: count for key, count in _pairs(query.get("show", "")) if count >= 0},
            pinned=frozenset(_pairs(query.get("pin", ""))),
            essay=query.get("essay", ""),
            status=status if status in tuple(Status) else "",
            kind=kind if kind in tuple(Kind) else "",
            claim=read_id(query.get("claim", "")),
        )

    @property
    def filtered(self) -> bool:
        return bool(self.essay or self.status or self.kind)

    def focused_on(self, claim: int | None) -> "View":
        """Folded afresh, with the same filters and panel."""
        return View(claim, essay=self.essay, status=self.status, kind=self.kind, claim=self.claim)

    def query(self) -> dict[str, str]:
        query = {
            "focus": self.focus,
            "show": _joined(self.shown.items()),
            "pin": _joined(self.pinned),
            "essay": self.essay,
            "status": self.status,
            "kind": self.kind,
            "claim": self.claim,
        }
        return {name: str(value) for name, value in query.items() if value not in (None, "")}

    def address(self) -> str:
        return "?" + urlencode(self.query())


def read_id(text: str) -> int | None:
    return int(text) if _ID.fullmatch(text) else None


def _pairs(text: str) -> list[tuple[str, int]]:
    parts = (re.fullmatch(PAIR, part) for part in text.split("_"))
    return [(part[1], int(part[2])) for part in parts if part]


def _joined(pairs: Iterable[tuple[str, int]]) -> str:
    return "_".join(f"{branch}.{number}" for branch, number in sorted(pairs))
