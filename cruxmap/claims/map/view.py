"""What a reader has done to the map, as it is kept in the address: `?focus=12&show=r34.5_f12.6`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlencode

_ID = re.compile(r"[0-9]{1,18}")
_SHOWN = re.compile(r"([a-z][0-9]{0,18})\.([0-9]{1,6})")


@dataclass(frozen=True)
class View:
    # The claim that stands in the middle in place of the positions.
    focus: int | None = None
    # How many cards a branch shows, where that is not the number it opens with.
    shown: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def read(cls, query: Mapping[str, str]) -> Self:
        """Unreadable parts are passed over, so that an address cut short still opens a map."""
        focus = query.get("focus", "")
        parts = map(_SHOWN.fullmatch, query.get("show", "").split("_"))
        shown = {part[1]: int(part[2]) for part in parts if part}
        return cls(int(focus) if _ID.fullmatch(focus) else None, shown)

    def address(self) -> str:
        query = {
            "focus": "" if self.focus is None else self.focus,
            "show": "_".join(f"{branch}.{count}" for branch, count in sorted(self.shown.items())),
        }
        return "?" + urlencode({name: value for name, value in query.items() if value != ""})
