"""Two essays that read one study in opposite ways, and mean different things by one word."""

from types import SimpleNamespace

from claims.services import definitions, links, tagging
from corpus.services import passages
from tests.support.library import OWNER, add_file, make_debate, make_paper


def quarrel():
    debate, yes, no, unsure = make_debate(
        "Can bees count?", "Bees count.", "Bees follow brightness.", "Nobody knows."
    )
    objection = links.connect(OWNER, no.claim, "rebuts", yes.claim)
    made = SimpleNamespace(debate=debate, yes=yes, no=no, unsure=unsure, objection=objection)
    made.fan = add_file("fan.txt", "Clever bees\n\nThe maze shows a sense of number.\n").paper
    made.critic = add_file("critic.txt", "Dim bees\n\nThe maze only tests for glare.\n").paper
    made.maze = read_both_ways(made, "A maze")
    for essay, position, sense in [
        (made.fan, yes, "To tell more."),
        (made.critic, no, "To tally."),
    ]:
        tagging.attribute(OWNER, position.claim, essay)
        definitions.use(OWNER, position.claim, definitions.create(OWNER, "count", sense, essay))
    return made


def read_both_ways(made, title):
    study = make_paper(title, abstract="Foragers chose the fuller card.")
    finding = passages.quote(OWNER, study, "chose the fuller card")
    for essay, position, words in [
        (made.fan, made.yes, "a sense of number"),
        (made.critic, made.no, "only tests for glare"),
    ]:
        link = links.connect(OWNER, study, "supports", position.claim, passages=[finding])
        tagging.attribute(OWNER, link, essay, passage=passages.quote(OWNER, essay, words))
    return study
