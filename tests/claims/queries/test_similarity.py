import pytest

from claims.queries.similarity import similar
from claims.services import claims
from tests.support.library import make_claim

LIBRARY = [
    "Short naps improve the recall of word lists.",
    "Coffee improves reaction times.",
    "Exercise improves mood.",
    "Pigeons generalise from photographs to paintings.",
]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Recalling a list is improved by napping", [(0, False)]),
        ("A brief nap helps people recall words", [(0, False)]),
        ("Short naps don’t improve recall of word lists", [(0, True)]),
        ("generalization in pigeons", [(3, False)]),
        ("pigeons generalisati", [(3, False)]),
        ("cof", [(1, False)]),
        ("Rain improves harvests", []),
        ("?!", []),
    ],
)
def test_what_is_similar(db, typed, expected):
    made = [make_claim(text) for text in LIBRARY]
    assert [(made.index(s.claim), s.opposite) for s in similar(typed)] == expected


def test_a_rare_word_counts_for_more(db):
    for thing in ("mood", "sleep", "grip", "balance"):
        make_claim(f"Training improves {thing}.")
    rare = make_claim("Saffron improves appetite.")
    assert similar("training saffron improves")[0].claim == rare


def test_a_denial_is_never_reused_and_an_edit_is_seen_at_once(actor):
    claim = make_claim("Naps help recall.")
    denial = claims.find_or_create(actor, "Naps do not help recall.")
    assert [(s.claim, s.opposite) for s in similar(claim.text, besides=claim)] == [(denial, True)]
    claims.edit(actor, denial, text="Tea is warm.")
    assert similar(claim.text, besides=claim) == []
