"""An essay, a study that it cites, and the suggestions that a method might make of them."""

from types import SimpleNamespace

from claims.suggestions.offering import offer_claim, offer_link
from tests.support.citations import make_text
from tests.support.library import make_claim, make_paper

TOOLS = "Otters use stones as tools."
HABIT = "But the habit is not taught."
SEEN = "We saw otters crack shells on stones."


def otters():
    essay = make_text("On otters", f"I watched for a year. {TOOLS} {HABIT} So it goes.")
    study = make_paper("River stones", abstract=f"Otters are playful. {SEEN}")
    clever = make_claim("Otters are clever with stones.")
    tools = offer_claim("skimmer", essay, "Otters use tools.", TOOLS, cites=study, score=0.8)
    habit = offer_claim("skimmer", essay, "Tool use is untaught.", HABIT, score=0.6)
    return SimpleNamespace(
        essay=essay,
        study=study,
        clever=clever,
        tools=tools,
        habit=habit,
        joining=offer_link("skimmer", habit, "rebuts", tools, paper=essay, quote=HABIT, score=0.9),
        evidence=offer_link("weigher", study, "supports", clever, quote=SEEN, score=0.7),
    )
