"""Reading a model's answer. Only what is well formed, and quoted from the text, comes through.

A faulty claim or link is dropped and counted, never repaired, and the rest are kept.
"""

import json
import re
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from claims.suggestions.llm import question
from claims.suggestions.llm.chat import CutOff, Unusable
from corpus.anchors import Haystack
from cruxcore.text import normalize

_LONGEST_CLAIM, _LONGEST_QUOTE = 400, 1000
# A word or two can be found in any text, and would let an invented claim through.
_FEWEST_QUOTED_LETTERS = 12
_OPENING = re.compile(r'\{\s*"')
_MOST_OPENINGS = 50


class DraftClaim(NamedTuple):
    text: str
    # The text's own characters, and their offset in the piece.
    quote: str
    start: int
    speaker: str


class DraftLink(NamedTuple):
    source: str
    kind: str
    target: str


@dataclass(frozen=True)
class Answer:
    # By the ids that the links use.
    claims: dict[str, DraftClaim]
    links: list[DraftLink]
    # Claims whose quote is not in the text.
    misquoted: int
    # Other claims and links that were dropped: malformed, too many, or with an end missing.
    faulty: int


def read(reply: str, piece: str) -> Answer:
    listed, joined = _lists(reply)
    haystack, misquoted = Haystack(piece), 0
    claims: dict[str, DraftClaim] = {}
    ids = [_id(item, "id") for item in listed[: question.MOST_CLAIMS]]
    for place, (name, item) in enumerate(zip(ids, listed, strict=False)):
        if not _is_claim(item):
            continue
        if not (found := haystack.find(item["quote"])):
            misquoted += 1
            continue
        start, end = found[0]
        # No link can be trusted to mean this claim if its id is missing or shared.
        unique = f"id {name}" if name and ids.count(name) == 1 else f"place {place}"
        text = normalize.one_line(item["text"])
        claims[unique] = DraftClaim(text, piece[start:end], start, item.get("speaker", "author"))
    links = []
    for item in joined[: question.MOST_LINKS]:
        source, target = f"id {_id(item, 'source')}", f"id {_id(item, 'target')}"
        has_ends = source != target and source in claims and target in claims
        if has_ends and item.get("kind") in question.KINDS:
            links.append(DraftLink(source, item["kind"], target))
    links = list(dict.fromkeys(links))
    faulty = len(listed) + len(joined) - len(claims) - len(links) - misquoted
    return Answer(claims, links, misquoted, faulty)


def _lists(reply: str) -> tuple[list[Any], list[Any]]:
    """The claims and links of the first such JSON object, whatever stands around it."""
    if reply.lstrip().startswith("<think>"):
        reply = reply.partition("</think>")[2]
    for opening in islice(_OPENING.finditer(reply), _MOST_OPENINGS):
        try:
            value, _ = json.JSONDecoder(strict=False).raw_decode(reply, opening.start())
        except (ValueError, RecursionError):
            continue
        if isinstance(claims := value.get("claims"), list):
            links = value.get("links")
            return claims, links if isinstance(links, list) else []
    # Not every server says when it has stopped the model short.
    if '"claims"' in reply and reply.count("{") > reply.count("}"):
        raise CutOff("The model's reply was cut off part-way.")
    raise Unusable("The model's reply was not the JSON list of claims that it was asked for.")


def _id(item: object, name: str) -> str:
    value = item.get(name) if isinstance(item, dict) else None
    return str(value) if type(value) in (int, str) else ""


def _is_claim(item: Any) -> bool:
    return (
        isinstance(item, dict)
        and _is_words(item.get("text"), 1, _LONGEST_CLAIM)
        and _is_words(item.get("quote"), _FEWEST_QUOTED_LETTERS, _LONGEST_QUOTE)
        and item.get("speaker", "author") in question.SPEAKERS
    )


def _is_words(value: object, fewest_letters: int, longest: int) -> bool:
    return (
        isinstance(value, str)
        and len(value) <= longest
        and len(normalize.letters(value)) >= fewest_letters
        # JSON can hold half a character, which no database can.
        and not re.search("[\ud800-\udfff]", value)
    )
