import re

import pytest

from cruxmap.claims.drafting.proposals import Cited
from cruxmap.corpus import readers

CITED = ("Roy", "Lind", "Okafor")


@pytest.fixture
def read():
    """An essay in Markdown, and a citation wherever it names Roy, Lind or Okafor."""

    def reading_and_citations(markdown):
        reading = readers.read(markdown.encode(), "essay.md")
        names = re.finditer("|".join(CITED), reading.text)
        return reading, [Cited(*name.span(), CITED.index(name[0])) for name in names]

    return reading_and_citations
