"""Replies recorded from the real services, played to the clients."""

import csv
import re

import pytest

from cruxcore.errors import Unavailable
from papers.record import ARXIV, DOI, WorkId
from tests.support.catalogue import Answer

# For each reply of arXiv's: how many entries it has, and what one of them says.
PREPRINTS = {
    "single_id": (1, "1605.08386", 1, [2016, 5, 26], "math.CO", 2, "Stanley", "Heat-bath random"),
    "multi_id_one_unknown": (1, "1707.08567", 1, [2017, 7, 27], "cs.IT", 34, "Immink", "Proceed"),
    "old_style_journal_ref": (1, "astro-ph/0601001", 1, [2006, 1, 2], "astro-ph", 4, "Gould", "Fr"),
    "old_style_versioned": (1, "quant-ph/0201082", 1, [2002, 1, 18], "quant-ph", 1, "Blaha", "Qu"),
    "title_is_zero": (1, "2104.12255", 1, [2021, 4, 20], "cs.CR", 1, "Nguyen", "0"),
    "multi_id_three_reordered": (3, "1706.03762", 7, [2017, 6, 12], "cs.CL", 8, "Vaswani", "Atte"),
    "search_page1": (10, "2202.12139", 1, [2022, 2, 24], "cs.SE", 3, "Ahuja", "Testing Deep"),
    "search_page2": (10, "2403.16981", 2, [2024, 3, 25], "math.ST", 3, "Pensia", "The Sample"),
}
WORKS = {
    "updated_by_correction": ("10.1371/journal.pone.0033693", [2012, 3, 21], 6, "e33693", "PLoS"),
    "jats_abstract": ("10.1002/jor.1100150407", [1997, 7], 12, "519-527", "Journal of Ortho"),
    "preprint_relation": ("10.1101/097196", [2016, 12, 28], 11, None, "bioRxiv"),
    "retracted_EXCERPT": ("10.1016/s0140-6736(97)11096-0", [1998, 2], 1, "637-641", "The Lancet"),
}
SEARCHES = {
    "two_rows": ["Communicating Ecology", "Chemical Ecology"],
    "empty": [],
    "wrong_top_hit": ["Self-Attention with Relative Position Representations"],
}
ARXIV_ERRORS = ["error_400_malformed_id", "error_500_internal"]
UNKNOWN = ["work_404", "arxiv_doi_404"]
COPIES = {"oa": ["https://www.pnas.org/content/pnas/111/45/E4832.full.pdf"], "closed": []}


@pytest.fixture
def play(shared, fake):
    folder = shared / "services/recorded"
    with (folder / "index.tsv").open() as index:
        rows = {row["file"]: row for row in csv.DictReader(index, delimiter="\t")}

    def queue(name, status=None):
        headers = re.findall(r"(x-[\w-]+)=([^;]+)", rows[name]["headers"])
        answer = Answer((folder / name).read_bytes(), status or int(rows[name]["status"]), headers)
        fake.fail(name.partition("/")[0], answer)

    return queue


def test_every_recording_is_played_here(shared):
    folder = shared / "services/recorded"
    assert {path.relative_to(folder).as_posix() for path in folder.glob("*/*")} == {
        *(f"arxiv/{name}.xml" for name in (*PREPRINTS, *ARXIV_ERRORS, "empty_unknown_id")),
        *(f"crossref/work_{name}.json" for name in WORKS),
        *(f"crossref/search_{name}.json" for name in SEARCHES),
        *(f"crossref/{name}.txt" for name in UNKNOWN),
        *(f"unpaywall/{name}.json" for name in COPIES),
        "crossref/error_400_validation.json",
        "datacite/arxiv_doi.json",
    }


@pytest.mark.parametrize("name", PREPRINTS)
def test_arxiv_records(play, fake, arxiv, name):
    count, arxiv_id, version, date, category, authors, first, title = PREPRINTS[name]
    play(f"arxiv/{name}.xml")
    found = {record.identifier(ARXIV): record.csl for record in arxiv.search("testing", 50)}
    assert (len(found), len(fake.requests)) == (count, 1)
    csl, custom = found[arxiv_id], found[arxiv_id]["custom"]
    assert (custom["arxiv_version"], custom["arxiv_category"]) == (version, category)
    assert (csl["issued"], csl["title"][: len(title)]) == ({"date-parts": [date]}, title)
    assert (len(csl["author"]), csl["author"][0]["family"]) == (authors, first)


@pytest.mark.parametrize(
    ("name", "known", "unknown"),
    [
        ("single_id", ["1605.08386"], []),
        ("multi_id_one_unknown", ["1707.08567"], ["arXiv:0808.05394"]),
        ("empty_unknown_id", [], ["2101.99999"]),
        ("old_style_journal_ref", ["astro-ph/0601001"], []),
        ("old_style_versioned", ["quant-ph/0201082"], []),
        ("title_is_zero", ["2104.12255"], []),
        ("multi_id_three_reordered", ["1706.03762", "hep-th/9711200", "2007.05129"], []),
    ],
)
def test_arxiv_lists(play, arxiv, name, known, unknown):
    play(f"arxiv/{name}.xml")
    found = arxiv.fetch(known + unknown)
    assert [record.identifier(ARXIV) for record in found.values()] == list(found) == known
    for record in found.values():
        assert all(record.csl[name] for name in ("title", "author", "issued", "abstract"))
        assert record.csl["custom"]["arxiv_version"] >= 1


def test_arxiv_journal_details(play, arxiv):
    play("arxiv/multi_id_three_reordered.xml")
    record = arxiv.fetch(["1706.03762", "hep-th/9711200", "2007.05129"])["hep-th/9711200"]
    assert (record.year, record.identifiers[1]) == (1997, WorkId(DOI, "10.1023/a:1026654312961"))
    assert "1998" in record.csl["custom"]["journal_ref"]


@pytest.mark.parametrize("status", [None, 200])
@pytest.mark.parametrize("name", ARXIV_ERRORS)
def test_arxiv_errors(play, arxiv, name, status):
    play(f"arxiv/{name}.xml", status)
    with pytest.raises(Unavailable, match="reported an error" if status else "HTTP"):
        arxiv.fetch(["2101.00001"])


@pytest.mark.parametrize("name", WORKS)
def test_crossref_works(play, crossref, name):
    doi, date, authors, page, venue = WORKS[name]
    play(f"crossref/work_{name}.json")
    record = crossref.fetch(doi)
    csl, article = record.csl, WorkId(DOI, "10.1038/s41597-019-0031-8")
    assert (record.identifiers, csl["issued"]) == ((WorkId(DOI, doi),), {"date-parts": [date]})
    assert (len(csl["author"]), csl.get("page")) == (authors, page)
    assert csl.get("container-title", csl["publisher"]).startswith(venue)
    assert record.retracted == (name == "retracted_EXCERPT")
    assert record.versions == ((article,) if name == "preprint_relation" else ())
    assert "jats" not in str(csl)
    assert not csl.get("abstract", "").startswith("Abstract")


def test_a_retraction_is_told_by_its_own_notice(play, crossref):
    doi = WORKS["retracted_EXCERPT"][0]
    play("crossref/search_empty.json")
    play("crossref/work_retracted_EXCERPT.json")
    assert crossref.retractions([doi])[doi].endswith(
        "dated 2010-02-06 (doi:10.1016/s0140-6736(10)60175-4)."
    )


@pytest.mark.parametrize(
    ("name", "interval"),
    [("updated_by_correction", 0.2), ("jats_abstract", 0.1), ("preprint_relation", None)],
)
def test_crossref_rate_limits(play, crossref, gate, name, interval):
    play(f"crossref/work_{name}.json")
    crossref.fetch(WORKS[name][0])
    assert gate.last.interval == interval


@pytest.mark.parametrize("name", SEARCHES)
def test_crossref_searches(play, crossref, name):
    play(f"crossref/search_{name}.json")
    assert [record.title for record in crossref.search("anything", 5)] == SEARCHES[name]


@pytest.mark.parametrize("name", COPIES)
def test_unpaywall(play, unpaywall, name):
    play(f"unpaywall/{name}.json")
    assert unpaywall.pdf_addresses("10.5555/owl.1") == COPIES[name]


@pytest.mark.parametrize("name", UNKNOWN)
def test_crossref_unknown(play, fake, crossref, name):
    fake.add_article("10.5555/owl.1", "Owls", [], 2020)
    play(f"crossref/{name}.txt")
    assert crossref.fetch("10.5555/owl.1") is None


def test_crossref_refusal(play, crossref):
    play("crossref/error_400_validation.json")
    with pytest.raises(Unavailable, match="HTTP 400"):
        crossref.fetch("10.5555/owl.1")


def test_datacite(play, datacite):
    play("datacite/arxiv_doi.json")
    record = datacite.fetch(WorkId(ARXIV, "2311.16162"))
    assert record.identifiers == (WorkId(ARXIV, "2311.16162"),)
    assert record.csl["issued"] == {"date-parts": [[2023, 11, 9]]}
    assert record.csl["author"][0] == {"given": "Hui", "family": "Yin"}
    assert record.csl["custom"]["arxiv_category"] == "cs.DL"
    assert "/by/4.0" in record.csl["custom"]["licence"]
