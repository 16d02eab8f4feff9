import pytest

from claims.drafting.rules import matching
from corpus.readers.reading import Reading

REASONS = ["Street trees lower the summer heat.", "Tree roots damage buried pipes."]


@pytest.mark.parametrize(
    ("finding", "nearest"),
    [
        ("Summer heat was lower under trees.", (0, "supports")),
        ("Trees did not lower the heat at night.", (0, "rebuts")),
        ("Dense trees raise the heat at night.", (0, "rebuts")),
        ("Roots of trees cracked a third of the pipes.", (1, "supports")),
        ("Family trees reveal much about medieval marriage.", None),
        ("", None),
    ],
)
def test_nearest(finding, nearest):
    assert matching.nearest(finding, REASONS) == nearest


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ("Street trees lower the summer heat.", True),
        ("A street tree lowers summer heat", True),
        ("Street trees clearly lower summer heat.", True),
        ("Street trees do not lower the summer heat.", False),
        ("Street trees don’t lower the summer heat.", False),
        ("Street trees rarely lower the summer heat.", False),
        ("Street trees may lower the summer heat.", False),
        ("It is a myth that street trees lower the summer heat.", False),
        ("It is false that street trees lower the summer heat.", False),
        ("Street trees raise the summer heat.", False),
        ("Street trees lower the winter heat.", False),
        ("Summer heat lowers street trees.", False),
        ("Street trees lower the summer heat by 9%.", False),
        ("", False),
    ],
)
def test_same_never_joins_claims_that_differ(other, is_same):
    pairs = matching.same(["Oaks grow slowly.", REASONS[0]], [other])
    assert [pair[:2] for pair in pairs] == [(1, 0)] * is_same


def test_a_claim_is_joined_to_one_other_at_most():
    assert matching.same(REASONS[:1], REASONS[:1] * 2) == [(0, 0, 1.0)]


@pytest.mark.parametrize(
    ("question", "thesis", "answer"),
    [
        ("Do trees cool cities?", "Trees cool cities, but not cheaply.", "yes"),
        ("Do trees cool cities?", "Although they are pretty, trees do not cool cities.", "no"),
        ("Do trees cool cities?", "The case for planting is overstated.", "no"),
        ("Do trees raise rents?", "Trees lower rents.", "no"),
        ("Should we ban leaf blowers?", "Leaf blowers are a bad idea.", "yes"),
        ("Should we ban leaf blowers?", "Leaf blowers are useful.", "no"),
        ("Should we ban leaf blowers?", "We should not ban them.", "no"),
        ("Do leaf blowers harm insects?", "Blowers are bad for insects.", "yes"),
        ("Do leaf blowers harm insects?", "The evidence of harm is unconvincing.", "no"),
        ("What should we make of green roofs?", "Green roofs are valuable.", "yes"),
        ("What should we make of green roofs?", "Green roofs are overrated.", "no"),
        ("Do trees cool cities?", "Lunch is at noon.", ""),
        ("Do trees cool cities?", "", ""),
    ],
)
def test_answer(question, thesis, answer):
    assert matching.answer(question, thesis, None) == answer


def test_the_text_decides_where_the_thesis_does_not():
    reading = Reading("text", "Trees do not cool cities. No city is cooled by its trees.")
    assert matching.answer("Do trees cool cities?", "We must look elsewhere.", reading) == "no"


@pytest.mark.parametrize(
    ("other", "same_source", "is_same"),
    [
        ("In Oslo, the heat of summer was lower on streets with old oaks.", [(0, 0)], True),
        ("In Oslo, the heat of summer was lower on streets with old oaks.", [], False),
        ("In Oslo, the heat of summer was no lower on streets with old oaks.", [(0, 0)], False),
        ("Street trees damage buried pipes.", [(0, 0)], False),
    ],
)
def test_two_reports_of_one_paper_may_differ_more(other, same_source, is_same):
    assert bool(matching.same(REASONS[:1], [other], same_source)) == is_same


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Street trees lower the heat in Oslo.", "Street trees lower the heat in Rome."),
        ("Shade improves sleep for boys.", "In dense towns, shade improves the sleep of girls."),
        ("Street trees lower heat by 9%.", "Street trees lower the measured heat by 2%."),
        ("Street trees lower heat.", "Street trees lower heat only in wet years."),
        ("Street trees lower heat.", "Street trees rarely lower heat."),
        ("Dry soil causes root damage.", "Root damage causes dry soil."),
        ("The survey of street trees is sound.", "The old city survey of street trees is flawed."),
    ],
)
def test_one_paper_does_not_make_different_claims_the_same(one, other):
    assert not matching.same([one], [other], [(0, 0)])


def test_rare_terms_stand_in_for_a_shared_paper():
    one = "Root barriers protect clay pipes."
    other = "Clay pipes were protected by barriers of copper around each root."
    debate = [one, other, *["Trees give shade."] * 20]
    assert matching.same([one], [other], rare=matching.rare_terms(debate))
    assert not matching.same([one], [other], rare=matching.rare_terms([one, other] * 11))
    assert not matching.rare_terms([one, other])
