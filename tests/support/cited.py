"""A debate in which an essay's citation has been accepted, and not yet checked."""

from types import SimpleNamespace

from claims.services import links, tagging
from corpus.services import passages
from tests.support.library import OWNER, add_file, make_claim, make_debate

RESULT = "We found that hedgerows raised the number of wild bees in orchards by a third."
STUDY = f"""# Hedgerows and wild bees in orchards

Do hedgerows raise the number of wild bees in orchards?

Earlier work claimed that hedgerows raise the number of wild bees in orchards (Okafor et al., 2011).

Traps were emptied every week from April until September. {RESULT}
Rainfall made no difference to any of the counts.

## References

Lund, P. Hedgerows raise the number of wild bees in orchards. Field Notes, 2009.
"""
SENTENCE = "A survey showed that hedges bring the bees back."


def cite(essay, paper, claim, kind="supports"):
    link = links.connect(OWNER, paper, kind, claim, basis="argument")
    tagging.attribute(OWNER, link, essay, passage=passages.quote(OWNER, essay, SENTENCE))
    return link


def hedges():
    debate, position = make_debate("Should farms plant hedges?", "Farms should plant hedges.")
    claim = make_claim("Hedgerows raise the number of wild bees in orchards.")
    tagging.tag(OWNER, claim, "supports", position.claim)
    essay = add_file("plea.md", f"# A plea for hedges\n\n{SENTENCE}\n", "essay").paper
    study = add_file("study.md", STUDY, "research").paper
    link = cite(essay, study, claim)
    return SimpleNamespace(
        debate=debate, position=position, claim=claim, essay=essay, study=study, link=link
    )
