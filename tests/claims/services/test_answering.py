import pytest

from claims.services import links, objections, withdrawal
from cruxcore.errors import Invalid
from tests.support.library import OWNER, make_claim, make_paper, status


def backed(text):
    claim = make_claim(text)
    links.connect(OWNER, make_paper(f"A study of whether {text}"), "supports", claim)
    return claim


@pytest.fixture
def objection(db):
    return links.connect(OWNER, backed("area gives it away"), "rebuts", backed("bees count"))


@pytest.mark.parametrize(
    ("how", "make", "of_claim", "of_objection"),
    [
        ("wrong", make_claim, "contested", "supported"),
        ("does-not-follow", make_claim, "contested", "supported"),
        ("wrong", backed, "contested", "contested"),
        ("does-not-follow", backed, "supported", "supported"),
    ],
)
def test_what_each_answer_does(objection, how, make, of_claim, of_objection):
    objections.answer(OWNER, objection, how, make("area was held equal"))
    assert (status(objection.target), status(objection.source)) == (of_claim, of_objection)


def test_refusals(objection):
    reply = make_claim("It was held equal")
    paper = links.connect(OWNER, make_paper("Cues"), "rebuts", objection.target)
    support = objection.target.links_in.get(kind="supports")
    for link, how, claim, message in [
        (objection, "rude", reply, "wrong or does-not-follow"),
        (support, "wrong", reply, "not an objection"),
        (paper, "wrong", reply, "is a paper"),
        (objection, "does-not-follow", objection.source, "its own answer"),
    ]:
        with pytest.raises(Invalid, match=message):
            objections.answer(OWNER, link, how, claim)
    withdrawal.withdraw(OWNER, objection)
    with pytest.raises(Invalid, match="withdrawn"):
        objections.answer(OWNER, objection, "wrong", reply)
