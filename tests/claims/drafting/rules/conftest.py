import re

import pytest

from claims.drafting.rules.proposals import Cited
from corpus import readers

CITED = ("Roy", "Lind", "Okafor")


@pytest.fixture
def read():
    """An essay in Markdown, and a citation wherever it names Roy, Lind or Okafor."""

    def reading_and_citations(markdown):
        reading = readers.read(markdown.encode(), "essay.md")
        names = re.finditer("|".join(CITED), reading.text)
        return reading, [Cited(*name.span(), CITED.index(name[0])) for name in names]

    return reading_and_citations
