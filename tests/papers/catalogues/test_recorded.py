"""Replies recorded from the real services, played to the clients."""

import csv

import pytest

from cruxmap.errors import Unavailable
from cruxmap.papers.record import ARXIV, DOI, WorkId
from tests.support.catalogue import Answer


@pytest.fixture
def play(shared, fake):
    folder = shared / "services/recorded"
    with (folder / "index.tsv").open() as index:
        statuses = {
            row["file"]: int(row["status"]) for row in csv.DictReader(index, delimiter="\t")
        }

    def queue(name, status=None):
        answer = Answer((folder / name).read_bytes(), status or statuses[name])
        fake.fail(name.partition("/")[0], answer)

    return queue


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


@pytest.mark.parametrize("name", ["search_page1", "search_page2"])
def test_arxiv_searches(play, fake, arxiv, name):
    play(f"arxiv/{name}.xml")
    assert len(arxiv.search("testing", 50)) == 10
    assert len(fake.requests) == 1


@pytest.mark.parametrize("status", [None, 200])
@pytest.mark.parametrize("name", ["error_400_malformed_id", "error_500_internal"])
def test_arxiv_errors(play, arxiv, name, status):
    play(f"arxiv/{name}.xml", status)
    with pytest.raises(Unavailable, match="reported an error" if status else "HTTP"):
        arxiv.fetch(["2101.00001"])


@pytest.mark.parametrize(
    ("name", "doi", "year", "retracted", "versions"),
    [
        ("updated_by_correction", "10.1371/journal.pone.0033693", 2012, False, []),
        ("jats_abstract", "10.1002/jor.1100150407", 1997, False, []),
        ("preprint_relation", "10.1101/097196", 2016, False, ["10.1038/s41597-019-0031-8"]),
        ("retracted_EXCERPT", "10.1016/s0140-6736(97)11096-0", 1998, True, []),
    ],
)
def test_crossref_works(play, crossref, name, doi, year, retracted, versions):
    play(f"crossref/work_{name}.json")
    record = crossref.fetch(doi)
    assert record.identifiers == (WorkId(DOI, doi),)
    assert (record.year, record.retracted) == (year, retracted)
    assert [work.value for work in record.versions] == versions
    assert "jats" not in str(record.csl)


@pytest.mark.parametrize(("name", "count"), [("two_rows", 2), ("empty", 0), ("wrong_top_hit", 1)])
def test_crossref_searches(play, crossref, name, count):
    play(f"crossref/search_{name}.json")
    assert len(crossref.search("anything", 5)) == count


@pytest.mark.parametrize("name", ["work_404", "arxiv_doi_404"])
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
