"""Short mentions, identifiers and addresses, and what each is tied to."""

import pytest

from corpus.citations.finding import find
from corpus.citations.mention import Form, Written
from corpus.readers.reading import CitedKey, Hyperlink, Reading, Section
from papers.names import family_name
from papers.record import Record, WorkId

ENTRIES = [
    "Ruiz, A., Chen, B., & Ito, K. (2020). Cod sing at night. Fish Notes, 1, 1–9.",
    "Ruiz, A., Okoro, D., & Ito, K. (2020). Herring schools follow tides. Fish Notes, 2, 1–9.",
    "Long, P. (2018). FinNet: Counting fish from boats. Fish Notes, 3, 1–9.",
    "Müller, E. (2015). Nets and their makers. Fish Notes, 4, 1–9.",
]


def credit(written):
    names = [*map(family_name, written.authors), *["…"] * written.more_authors]
    return " ".join([*names, str(written.year or "")]).strip()


def tied(body, prose=True):
    """The number of the entry that each mention in the body points to."""
    entries = "\n\n".join(f"[{n}] {entry}" for n, entry in enumerate(ENTRIES, 1))
    text = f"{body}\n\nReferences\n\n{entries}"
    heading = Section(len(body) + 2, len(body) + 12, 1)
    mentions = find(Reading("text", text, sections=(heading,)), prose)
    inside = len(mentions) - len(ENTRIES)
    assert {m.form for m in mentions[inside:]} == {Form.REFERENCE}
    return [None if m.entry is None else m.entry - inside + 1 for m in mentions[:inside]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ruiz (2020) says so.", ["Ruiz 2020"]),
        ("However, Ruiz and Chen (2020) say so.", ["Ruiz Chen 2020"]),
        ("In Chess, Ruiz and Chen (2020) say so.", ["Ruiz Chen 2020"]),
        ("Ruiz, Chen, and Ito (2020, p. 4) say so.", ["Ruiz Chen Ito 2020"]),
        ("So (Ruiz & Chen, 2020; see Ito 2019: 12).", ["Ruiz Chen 2020", "Ito 2019"]),
        ("So (Ruiz et al., 2019, 2021a).", ["Ruiz … 2019", "Ruiz … 2021"]),
        ("So [de la Peña et\nal. 2019].", ["de la Peña … 2019"]),
        ("O’Neil’s (2016) point stands.", ["O’Neil 2016"]),
        ("Ruiz and colleagues (2020) say so.", ["Ruiz … 2020"]),
        ("Ana Ruiz and Bo Chen (2020) say so.", ["Ruiz Chen 2020"]),
        ("So (Ruiz et al.).", ["Ruiz …"]),
        ("So (Ruiz, in press).", ["Ruiz"]),
        ("So (World Health Organization, 2020).", ["World Health Organization 2020"]),
        ("It rained (January 2022) at a talk (NeurIPS 2023).", []),
        ("Figure 2 (2020) and Table (2019) differ.", []),
        ("We saw Blade Runner (1982).", []),
        ("She moved to Paris, 2019 being a bad year (born in Lyon, 1980).", []),
        ("Ada Byron (1815–1852) counted.", []),
    ],
)
def test_author_and_year(text, expected):
    mentions = find(Reading("text", text))
    assert [credit(m.written) for m in mentions if m.form is Form.AUTHOR_YEAR] == expected


@pytest.mark.parametrize(
    ("body", "entries"),
    [
        ("So [3].", [3]),
        ("So [1, 2-4].", [1, 2, 3, 4]),
        ("So [1]–[3].", [1, 2, 3]),
        ("So [4, p. 2].", [4]),
        ("It is known.²˒⁴", [2, 4]),
        ("It is known (3, 4).", [3, 4]),
        ("See refs. 1 and 4.", [1, 4]),
        ("Take x[1] in [0, 1], over 3 m², or [9].", []),
        ("Muller (2015) says so.", [4]),
        ("Müller (2016) says so.", [4]),
        ("Müller (2009) says so.", [None]),
        ("Ruiz et al. (2020) say so.", [None]),
        ("Ruiz et al. (2020) timed herring schools.", [2]),
        ("Ruiz, Chen and Ito (2020) say so.", [1]),
        ("Müller’s nets held. Long argues otherwise.", [4, 3]),
        ("Long ago, days were long.", []),
        ("Hans Müller is someone else.", []),
        ("FinNet is quick.", [3]),
        ("A 2015 study by Müller found holes.", [4]),
        ("The paper “Cod sing at night” is odd.", [1]),
    ],
)
def test_ties_to_the_one_entry_that_fits(body, entries):
    assert tied(body) == entries


def test_a_research_paper_keeps_only_what_points_to_its_list():
    body = "So [3] (Okoro, 1999). See https://fish.test/a/b and the book The Long Thaw."
    assert tied(body) == [3, None, None, None]
    assert tied(body, prose=False) == [3]


def test_a_repeated_citation_points_to_its_first_occurrence():
    text = "Ito et al. (2019) began. Wu (2001) too. Ito et al. (2019) ended, say Ito et al."
    assert [m.entry for m in find(Reading("text", text))] == [None, None, 0, 0]


def test_namesakes_are_told_apart_by_the_heading_above_them():
    text = (
        "Paper 1: Cod Sing\n\nWu et al., 2022 - arXiv:2201.00001\n\nWu et al. listened.\n\n"
        "Paper 2: Eels Walk\n\nAcme (Wu et al.), 2022 - eels.org/walk\n\n"
        "Wu et al. watched. Papers 1 and 2 agree."
    )
    mentions = find(Reading("text", text))
    assert [m.entry for m in mentions] == [None, 0, None, 2, 0, 2]
    assert text[slice(*mentions[0].sentence)].endswith("Sing\n\nWu et al., 2022 - arXiv:2201.00001")
    second = mentions[2].written
    assert (second.title, credit(second)) == ("Eels Walk", "Wu … 2022")
    assert second.url == "https://eels.org/walk"


def test_keys_of_a_bibliography():
    record = Record(
        {"title": "Cod", "issued": {"date-parts": [[2020]]}}, (WorkId("doi", "10.1/c"),)
    )
    keys = (CitedKey(3, 7, "cod"), CitedKey(9, 13, "eel"), CitedKey(15, 19, "cod"))
    mentions = find(
        Reading("text", "So @cod, @eel, @cod.", keys=keys, bibliography={"cod": record})
    )
    assert [(m.form, m.written, m.entry) for m in mentions] == [
        (Form.REFERENCE, Written(year=2020, title="Cod", identifiers=record.identifiers), None),
        (Form.REFERENCE, Written(), None),
        (Form.LABEL, Written(), 0),
    ]


@pytest.mark.parametrize(
    ("text", "by", "title"),
    [
        ("As in Ruiz et al. (2020), ID.", "Ruiz … 2020", ""),
        ("So it goes (Ruiz and Chen, 2020, ID).", "Ruiz Chen 2020", ""),
        ("We read “Cod Sing at Night” (ID) twice.", "", "Cod Sing at Night"),
        ("We follow Ruiz et al., “Cod sing at night”, ID.", "Ruiz …", "Cod sing at night"),
        ("Unlike Ruiz et al. (2020), ID finds none.", "", ""),
        ("So it goes (Ruiz et al., 2020; ID).", "Ruiz … 2020", ""),
        ("So it goes (Long, 2018; Ruiz et al., 2020; ID).", "", ""),
        ("We use the Transformer (2017), ID.", "", ""),
        ("We use BERT (2018), ID.", "", ""),
        ("They speak of “singing cod” (ID).", "", ""),
    ],
)
def test_only_what_is_sure_is_attached_to_an_identifier(text, by, title):
    mentions = find(Reading("text", text.replace("ID", "arXiv:2001.00001")))
    (written,) = (m.written for m in mentions if m.form is Form.IDENTIFIER)
    assert (credit(written), written.title) == (by, title)


def linked(label, url):
    text = f"We think that {label} matters."
    return find(Reading("text", text, links=(Hyperlink(14, 14 + len(label), url),)))


@pytest.mark.parametrize(
    ("label", "by", "title"),
    [
        ("Ruiz et al., 2020", "Ruiz … 2020", ""),
        ("Why Cod Sing at Night", "", "Why Cod Sing at Night"),
        ("arXiv:2001.00001", "", ""),
        ("this recent paper", "", ""),
        ("Direct Reward Tuning", "", ""),
        ("Walrus (2022)", "", ""),
    ],
)
def test_the_words_of_a_link(label, by, title):
    (mention,) = linked(label, "https://arxiv.org/abs/2001.00001")
    assert mention.written.identifiers == (WorkId("arxiv", "2001.00001"),)
    assert (credit(mention.written), mention.written.title) == (by, title)


@pytest.mark.parametrize(
    ("url", "source"),
    [
        ("https://fish.test/2020/cod", True),
        ("https://fish.test/", False),
        ("https://fish.test/cod.png", False),
        ("https://fish.test/tag/cod", False),
        ("https://social.test/intent/post?text=cod", False),
        ("mailto:ana@fish.test", False),
        ("#notes", False),
    ],
)
def test_which_links_are_sources(url, source):
    assert [m.written.url for m in linked("this", url)] == [url] * source
