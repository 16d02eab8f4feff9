import pytest

from cruxcore.inference import premises

TEXT = "We studied colony collapse disorder (CCD) in hives from three farms (UK)."


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Yield rose (p < 0.01; 95% CI (2 to 4)) in May [3, 4].", "Yield rose in May."),
        ("Yield rose (but only in May).", "Yield rose (but only in May)."),
        ("METHODS AND RESULTS Yield\nrose.", "Yield rose."),
        ("PCR Tests failed.", "PCR Tests failed."),
        ("CCD fell in the UK.", "colony collapse disorder fell in the UK."),
        ("Then colony collapse disorder (CCD) fell.", "Then colony collapse disorder fell."),
    ],
)
def test_a_sentence_is_put_plainly(sentence, expected):
    assert premises.plain(sentence, premises.abbreviations(TEXT, "Mites harm bees.")) == expected


def test_an_abbreviation_that_the_claim_uses_is_kept():
    assert premises.abbreviations(TEXT, "Mites cause CCD.") == {}


def test_shared_words_and_lateness_break_a_tie():
    sentences = ["It rained.", "It snowed.", "A mite harmed the bees.", "It hailed."]
    first, second, shared, last = premises.relevance("Mites harm bees.", sentences, [0.5] * 4)
    assert first < second < last < shared
