import pytest
from hypothesis import given
from hypothesis import strategies as st

from cruxmap.claims.suggestions.drafting import essay, findings, wording
from cruxmap.claims.suggestions.drafting.statements import Cited
from cruxmap.corpus import readers
from cruxmap.corpus.readers.reading import Reading, Section

COOL = "Street trees cool the pavement in summer"
COST = "Cities should plant more trees along roads"


def drafted(markdown, **works):
    reading = readers.read(markdown.encode(), "essay.md")
    places = {name: reading.text.index(name) for name in works}
    return essay.draft(reading, [Cited(at, at + len(n), works[n]) for n, at in places.items()])


@pytest.mark.parametrize(
    ("sentence", "claim"),
    [
        ("But I think that trees cool streets.", "Trees cool streets."),
        ("They show that trees may not cool streets.", "Trees may not cool streets."),
        ("Roy et al. found that trees cool streets.", "Trees cool streets."),
        ("Trees, however, rarely cool streets.", "Trees rarely cool streets."),
        ("My claim is that phi-1 writes good code.", "phi-1 writes good code."),
        ("I think that is quite wrong.", None),
        ("I do not think that trees cool streets.", None),
        ("They never showed that trees cool streets.", None),
        ("Nobody showed that trees cool streets.", None),
        ("None found that trees cool streets.", None),
        ("The study suggests that trees cool streets.", None),
        ("Perhaps trees cool the streets.", None),
        ("So far trees have cooled streets.", None),
        ("However tall they grow, trees cool streets.", None),
    ],
)
def test_wording_drops_lead_ins_but_no_negation_or_hedge(sentence, claim):
    assert wording.alone(sentence) == (claim or sentence)


@pytest.mark.parametrize(
    ("bracket", "kept"),
    [
        ("(Roy, 2020)", False),
        ("(https://example.org/by/Roy)", False),
        ("(but not in winter: Roy, 2020)", True),
    ],
)
def test_only_brackets_that_merely_cite_are_dropped(bracket, kept):
    [claim] = drafted(f"{COOL}\n{bracket}.", Roy=7).claims
    assert claim.text == (f"{COOL} {bracket}." if kept else f"{COOL}.")
    assert claim.voice.work == 7


@pytest.mark.parametrize(
    ("text", "voice"),
    [
        (f"{COOL}.", ("author", None, False)),
        (f"Roy found that {COOL}.", ("cited", 7, False)),
        (f"Roy measured forty streets. She found that {COOL}.", ("cited", 7, False)),
        (f"Roy measured forty streets.\n\n{COOL}.", ("author", None, False)),
        (f"Roy measured forty streets. But I think that {COOL}.", ("author", None, False)),
        (f"Roy measured streets. Lind found that {COOL}.", ("cited", None, False)),
        (f"# Trees\n\n## Roy on shade\n\nThe study showed that {COOL}.", ("cited", 7, False)),
        (f"Critics say that {COOL}.", ("other", None, False)),
        (f"Roy argues that {COOL}. But I doubt it.", ("other", 7, False)),
        (f"But Okafor says that {COOL}.", ("cited", None, False)),
        (f"Admittedly, {COOL}.", ("author", None, True)),
    ],
)
def test_who_speaks_and_what_is_cited(text, voice):
    works = {name: work for name, work in (("Roy", 7), ("Lind", None)) if name in text}
    assert [c.voice for c in drafted(text, **works).claims if COOL in c.text] == [voice]


@pytest.mark.parametrize(
    ("text", "links"),
    [
        (f"{COOL}. Therefore {COST}.", [("Street", "supports", "Cities")]),
        (f"{COST}. For example, {COOL}.", [("Street", "supports", "Cities")]),
        (f"{COST}, because {COOL}.", [("Street", "supports", "Cities")]),
        (f"Critics say that {COST}. But {COOL}.", [("Street", "rebuts", "Cities")]),
        (
            f"{COOL}. Summer pavement under oaks was ten degrees colder.",
            [("Summer", "supports", "Street")],
        ),
        (
            f"I argue that {COST}.\n\nRoads with trees can last longer.",
            [("Roads", "supports", "Cities")],
        ),
        (f"{COST} not because {COOL}.", []),
        (f"{COST}. {COOL}.", []),
        (f"{COST}.\n\n## Shade\n\nBut {COOL}.", []),
    ],
)
def test_links(text, links):
    draft = drafted(text)
    word = {claim.start: claim.text.split()[0] for claim in draft.claims}
    assert [(word[link.source], link.kind, word[link.target]) for link in draft.links] == links


def test_questions_captions_repeats_and_references_are_no_claims():
    draft = drafted(
        f"# Why trees cool all our streets\n\nDo trees really cool the streets? {COOL}. {COOL}.\n\n"
        "Figure 1. Trees cool the streets more than awnings do.\n\n"
        "## References\n\nTrees cannot cool streets without enough water."
    )
    assert [claim.text for claim in draft.claims] == [f"{COOL}."]


@pytest.mark.parametrize(("sentences", "claims"), [(10, 10), (60, 30), (400, 150)])
def test_a_draft_is_capped_and_best_first(sentences, claims):
    filler = " ".join(f"Trees shade street number {n} today." for n in range(1, sentences))
    draft = drafted(f"{filler} Trials show that trees cannot shade a street without water.")
    assert len(draft.claims) == claims
    assert draft.claims[0].text.endswith("without water.")


ABSTRACT = (
    "Cities grow hotter every single year. We present a survey of street trees. "
    "Sensors hung in forty streets. We find that shade lowers heat by 9%."
)


@pytest.mark.parametrize("abstract", [ABSTRACT, ""])
def test_findings_come_from_the_abstract_and_the_conclusion(abstract):
    text = (
        f"Trees\n\nAbstract\n\n{ABSTRACT}\n\n1 Introduction\n\nOthers show that roofs matter too."
        "\n\n5 Conclusion\n\nWe showed that oaks outperform limes. We hope to improve the sensors."
        "\n\nReferences\n\nResults of a better survey of parks."
    )
    assert [finding.text for _, finding in findings.draft(abstract, Reading("pdf", text))] == [
        "We present a survey of street trees.",
        "Shade lowers heat by 9%.",
        "Oaks outperform limes.",
    ]


PIECES = [COOL, COST, ". ", ". ", "\n\n", " because ", "But ", "So ", "I argue that ", "(", ")"]
PIECES += ["[1]", "Critics say ", "?", " ", "İß😀", "\nConclusion\n", "Abstract ", "We show that "]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.data())
def test_any_text_gives_true_offsets(text, data):
    spans = st.lists(
        st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted), max_size=2
    )
    reading = Reading("text", text, sections=tuple(Section(*s, 1) for s in data.draw(spans)))
    draft = essay.draft(reading, [Cited(*span, 1) for span in data.draw(spans)])
    for claim in draft.claims:
        quote = text[claim.start : claim.end]
        assert claim.text
        assert 0 < claim.score < 1
        letters = iter(quote.upper().lower())
        assert all(c in letters for c in claim.text.upper().lower() if c.isalpha())
    starts = [claim.start for claim in draft.claims]
    assert len(set(starts)) == len(starts)
    assert all(len({link.source, link.target} & {*starts}) == 2 for link in draft.links)
    assert all(text[f.start : f.end] == quote for quote, f in findings.draft("", reading))
