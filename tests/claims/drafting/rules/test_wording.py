import pytest

from claims.drafting.rules import faults, headings, substance, terms, wording

COOL = "Trees cool the streets."


@pytest.mark.parametrize(
    ("sentence", "claim"),
    [
        ("But I think that trees cool the streets.", COOL),
        ("2. Trees, however, cool the streets.", COOL),
        ("♦ Because of B2, trees cool the streets.", COOL),
        ("This is why I believe that the trees cool the streets.", "The trees cool the streets."),
        ("**Trees cool the streets **Oaks do it best.", COOL),
        ("**Shade **Trees cool the streets.", COOL),
        ("3. **Trees cool the streets **Oaks do it best.", COOL),
        ("Applied to cities: trees cool the streets.", COOL),
        ("Trees nevertheless cool the streets.", COOL),
        ("Trees, at the same time, cool the streets.", COOL),
        ("Trees: Trees cool the streets.", COOL),
        ("Before noon: Trees cool the streets.", None),
        ("Crucially, trees cool the streets", COOL),
        ("The second reason is that trees cool the streets.", COOL),
        ("Their finding was blunt: trees cool the streets.", COOL),
        ("A team in Oslo ran a trial, finding that trees cool the streets.", COOL),
        ("Roy et al. found that “trees cool the streets.”", COOL),
        ("They show that trees may not cool streets.", "Trees may not cool streets."),
        ("My claim is that phi-1 writes good code.", "phi-1 writes good code."),
        (
            "I think that oaks are tall, and that limes are not.",
            "Oaks are tall, and limes are not.",
        ),
        ("These trees cool the streets.", "The trees cool the streets."),
        (
            "Old oaks can cool a whole street in summer; this surprised the council.",
            "Old oaks can cool a whole street in summer.",
        ),
        ("Old oaks can cool a whole street in summer, but this is rare.", None),
        ("These awnings cool the streets.", None),
        ("I think that is quite wrong.", None),
        ("I do not think that trees cool streets.", None),
        ("They never showed that trees cool streets.", None),
        ("Nobody showed that trees cool streets.", None),
        ("If Roy found that trees cool streets, plant them.", None),
        ("The study suggests that trees cool streets.", None),
        ("The usual view is that trees cool streets.", None),
        ("Supposedly, trees cool the streets.", None),
        ("Unlikely, trees being what they are.", None),
        ("So far trees have cooled streets.", None),
        ("However tall they grow, trees cool streets.", None),
    ],
)
def test_lead_ins_go_but_no_negation_or_hedge(sentence, claim):
    assert wording.alone(sentence, terms.of("tree")).text == (claim or sentence)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("Trees cool the streets [3].", COOL),
        ("Trees cool the streets [3, 5–7].", COOL),
        ("Trees cool the streets.[^a]", COOL),
        ("Trees cool the streets.¹²", COOL),
        ("Trees cool the streets\n(Roy 2020).", COOL),
        ("Trees cool the streets (Roy et al., 2020; Lind, 2021).", COOL),
        ("Trees cool the streets [@roy2020].", COOL),
        ("Trees cool the streets (see Figure 2).", COOL),
        ("Roy (2020) measured streets.", "Roy measured streets."),
        ("@roy2020 measured streets.", "Roy measured streets."),
        ("A small $p$ proves little.", "A small p proves little."),
        ("Trees cool streets (but not in winter: Roy, 2020).", None),
        ("Trees (mostly oaks) cost $5 or $6.", None),
        ("Oaks shade 40 m² of street.", None),
    ],
)
def test_citation_marks_go(written, plain):
    assert wording.without_marks(written, 0, len(written)) == (plain or written)


@pytest.mark.parametrize(
    ("claim", "fault"),
    [
        (COOL, ""),
        ("It is hard to grow oaks in clay.", ""),
        ("Trees cool streets because they give shade.", ""),
        ("Trees such as oaks cool the streets.", ""),
        ("Oaks need water, and this water is costly.", ""),
        ("Roy admits that her sensors were faulty.", ""),
        ("I doubt that trees cool the streets.", ""),
        ("This is why the streets are cool.", "dangling word"),
        ("It is subject to the council's approval.", "dangling word"),
        ("In summer, they cool the streets.", "dangling word"),
        ("Such plans rarely survive a drought.", "dangling word"),
        ("The council has ignored these results.", "dangling word"),
        ("Nobody has repeated his measurements.", "dangling word"),
        ("The argument is weak in winter.", "dangling word"),
        ("Most of the city stays cool without it.", "dangling word"),
        ("Oaks need water and die without it.", ""),
        ("The heat is worse where they stand.", "dangling word"),
        ("The same rule is true of hedges.", "dangling word"),
        ("The same oak that shades a house can crack a wall.", ""),
        ("The first two groups are split by age.", "dangling word"),
        ("The first study of shade was too small.", ""),
        ("The method described above is sound.", "signposting"),
        ("Trees have many uses in a town, including.", "unfinished"),
        ("The ability to grow beside salted highways.", "fragment"),
        ("Trees do not just cool the streets.", "unfinished"),
        ("Nothing was changed, no watering, one new oak.", "fragment"),
        ("The ability to grow in dry and salty ground.", "fragment"),
        ("The ability to grow in clay is rare.", ""),
        ("Decide whether oaks are right for the street.", "instruction"),
        ("The council's plan: use oaks to shade the square.", "instruction"),
        ("Use of salt harms the roots.", ""),
        ("Test scores rose in shaded schools.", ""),
        ("Record heat kills young oaks.", ""),
        ("Do trees cool the streets?", "question"),
        ("Trees have three main uses:", "unfinished"),
        ("The point is not that trees are cheap.", "unfinished"),
        ("Paper 8 is about street trees.", "citation mark"),
        ("The loss is $\\alpha x$ in summer.", "code or mathematics"),
        ("The next section is about oaks.", "signposting"),
        ("I walked down our street in June.", "narration"),
        ("Imagine a street without any trees.", "instruction"),
        ("Not in the least bit shady.", "fragment"),
        ("Tall oaks on wide streets.", "fragment"),
        ("Quite so.", "length"),
    ],
)
def test_what_does_not_read_alone(claim, fault):
    assert faults.of(claim) == fault


@pytest.mark.parametrize(
    ("heading", "claim"),
    [
        ("II. Street Trees Lower Bills in Oslo", "Street trees lower bills in Oslo."),
        ("Why awnings cannot replace trees", "Awnings cannot replace trees."),
        ("Part 3: The Root Problem: Pipes Are Not Safe", "Pipes are not safe."),
        ("Problems with positive findings", ""),
        ("Streets whose trees are old", ""),
        ("Shade and its costs", ""),
        ("Do trees pay for themselves?", ""),
        ("Trees that cool the streets", ""),
        ("What the council got wrong", ""),
        ("Drought-stressed Trees Under Glass", ""),
    ],
)
def test_a_heading_is_a_claim_only_if_it_states_something(heading, claim):
    spelling = headings.Spelling("We left Oslo, and then Oslo left us its trees.")
    assert headings.claim(heading, spelling) == claim


@pytest.mark.parametrize(
    ("claim", "lacking"),
    [
        ("Researchers gave each street a sensor.", "method"),
        ("Roy and Lind conduct a second analysis by splitting the streets.", "method"),
        ("Roy and Lind measured forty streets and found no cooling.", ""),
        ("Trees gave shade to every house.", ""),
        ("By continuing to talk, we can green our towns.", "exhortation"),
        ("We should plant oaks on every wide street.", ""),
        ("The height of a tree will be denoted as h.", "notation"),
        ("Roy is widely credited with inventing the root barrier.", "history"),
        ("The surveys have problems.", "announcement"),
        ("Hedges look different, with a caveat.", "announcement"),
        ("The gardener answers: oak.", "illustration"),
        ("In some cases, roots crack the pipes.", ""),
    ],
)
def test_what_gives_no_reason(claim, lacking):
    assert substance.lacking(claim) == lacking
