import pytest

from claims.drafting.rules import findings
from corpus.readers.reading import Reading

ABSTRACT = (
    "Cities grow hotter every single year. We present a survey of street trees. "
    "Sensors hung in forty streets. We find that trees lower the heat by 9% [4]. "
    "This result holds for trees in every season. Cheap sensors outperform the costly ones."
)
PAPER = (
    f"Trees\n\nAbstract\n\n{ABSTRACT}\n\n1 Introduction\n\nOthers show that roofs matter too."
    "\n\n5 Conclusion\n\nWe showed that oaks cool a street more than limes. We hope to improve it."
    "\n\nReferences\n\nResults of a better survey of parks."
)
HEAT, OAKS = "Trees lower the heat by 9%.", "Oaks cool a street more than limes."


@pytest.mark.parametrize("abstract", [ABSTRACT, ""])
@pytest.mark.parametrize(
    ("question", "texts"),
    [
        ("Do street trees lower the heat?", [HEAT, OAKS]),
        ("Does coffee cause heart disease?", []),
        ("Does street lighting prevent crime?", []),
        (
            "",
            [
                "We present a survey of street trees.",
                HEAT,
                "Cheap sensors outperform the costly ones.",
                OAKS,
            ],
        ),
    ],
)
def test_findings_are_the_results_that_bear_on_the_question(abstract, question, texts):
    found = findings.findings(abstract, Reading("pdf", PAPER), question)
    assert [finding.text for _, finding in found] == texts
    assert all(quote in PAPER for quote, _ in found)


def test_initials_stand_for_the_questions_words():
    abstract = "We survey forty cities. We find that UHIs raise the death rate at night."
    [(_, finding)] = findings.findings(abstract, None, "Are urban heat islands deadly?")
    assert finding.text == "UHIs raise the death rate at night."
