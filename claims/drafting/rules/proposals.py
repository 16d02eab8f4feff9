"""What drafting takes and gives. Every offset counts characters of the reading's text."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

# "cited" is a work whose finding the essay reports; "other" is somebody whom it opposes.
Speaker = Literal["author", "cited", "other"]
Kind = Literal["supports", "rebuts"]


class Cited(NamedTuple):
    """A citation as it was found in the text, before any look-up."""

    start: int
    end: int
    # The same number for every mention of one work.
    work: int
    # It is an entry of a reference list, or a note.
    listed: bool = False
    # It may be no citation at all, so it is attached to a claim but never decides anything.
    doubtful: bool = False


@dataclass(frozen=True)
class Proposal:
    """A claim, with the sentence or heading that states it."""

    start: int
    end: int
    # Worded to be read alone.
    text: str
    # From 0 to 1.
    score: float
    # Why it is proposed, for the reviewer.
    reason: str
    speaker: Speaker = "author"
    concedes: bool = False
    # The `start` of each citation that the essay gives for the claim.
    citations: tuple[int, ...] = ()
    # The index of an earlier claim in the same list, or None for the position.
    parent: int | None = None
    # How it bears on its parent.
    kind: Kind = "supports"
    # False only when the essay's own wording signals the side.
    guessed: bool = True


class Offer(NamedTuple):
    """Another candidate for the thesis. A title that is not in the text has no `start`."""

    text: str
    quote: str
    start: int | None


@dataclass(frozen=True)
class Outline:
    # None only when the text has no usable prose.
    thesis: Proposal | None
    alternatives: list[Offer]
    # In order of weight, and parents before their children.
    claims: list[Proposal]
