import re

import pytest

from corpus.factcheck import statements
from corpus.readers.reading import Section


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Aa. Bb @1. Cc.\n\nDd.", {"Bb": (1,), "Cc": (1,)}),
        ("Aa @1. Bb @2. Cc.", {"Aa": (1,), "Bb": (2,), "Cc": (2,)}),
        ("Aa @1 @2.", {"Aa": (1, 2)}),
        ("Aa @1. Bb @0. Cc.", {"Aa": (1,)}),
        ("# On @1\n\nAa.\n\nBb @2. Cc.\n\n# Next\n\nDd.", {"Aa": (1,), "Bb": (2,), "Cc": (1,)}),
        ("# On @1\n\n## Method\n\nAa.\n\n## On @2\n\nBb.", {"Aa": (1,), "Bb": (2,)}),
        ("# On @1 and @2\n\nAa.", {}),
        ("Aa.\n\n<Roy. Herons. 2020.>", {}),
    ],
)
def test_which_sentences_speak_of_which_paper(text, expected):
    sections = [Section(*m.span(), len(m[1])) for m in re.finditer("(#+) .*", text)]
    cited = [statements.Cited(*m.span(), int(m[1]) or None) for m in re.finditer(r"@(\d)", text)]
    cited += [statements.Cited(*m.span(), 9, True) for m in re.finditer("<.*>", text)]
    found = statements.find(text, sections, cited)
    assert {text[s.start : s.start + 2]: s.papers for s in found} == expected
