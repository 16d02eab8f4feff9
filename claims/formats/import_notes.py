"""An import's notes on the objects that the library already had."""

from collections import defaultdict
from textwrap import shorten

from claims.models import Attribution, Claim, Debate, Decision, Definition, Link, Position
from cruxcore.history.models import TrackedModel
from papers.models import Paper
from papers.services import differences

_LABELS = {
    "text": "wording",
    "falsified_by": "“what would show it false”",
    "revisit_when": "“when to revisit it”",
}
_NAME = 70


class Remarks:
    def __init__(self) -> None:
        self._differences: list[str] = []
        self._listed: dict[str, dict[TrackedModel, None]] = defaultdict(dict)

    def add(self, remark: str, row: TrackedModel) -> None:
        self._listed[remark][row] = None

    def differs(self, row: TrackedModel, field: str, ours: str, theirs: str) -> None:
        here, there = differences.contrasted(ours, theirs)
        self._differences.append(
            f"For {name(row)}, this library keeps its {_LABELS.get(field, field)}: {here}. "
            f"The file has {there}."
        )

    def notes(self) -> list[str]:
        listed = (f"{said}: {'; '.join(map(name, rows))}." for said, rows in self._listed.items())
        return [*dict.fromkeys(self._differences), *listed]


def name(row: TrackedModel) -> str:
    match row:
        case Paper():
            return f"the paper {row.citekey}"
        case Claim():
            return f"the claim {_quoted(row.text)}"
        case Debate():
            return f"the question {_quoted(row.question)}"
        case Position():
            return f"the position {_quoted(row.label)}"
        case Definition():
            return f"the definition of {_quoted(row.term)}"
        case Decision():
            return f"the decision {_quoted(row.text)}"
        case Link():
            return f"the link by which {_end(row.source)} {row.kind} {_end(row.target)}"
        case Attribution():
            who = row.paper.citekey if row.paper else row.user
            return f"that {who} {row.stance} {_end(row.claim or row.link)}"
    return f"the quote {_quoted(str(row))}"


def _end(end: TrackedModel | None) -> str:
    if isinstance(end, Link):
        return f"the step from {_end(end.source)}"
    return end.citekey if isinstance(end, Paper) else _quoted(str(end))


def _quoted(text: str) -> str:
    return f"“{shorten(text, _NAME, placeholder=' …') if ' ' in text[:_NAME] else text[:_NAME]}”"
