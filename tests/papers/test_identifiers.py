import pytest
from hypothesis import given
from hypothesis import strategies as st

from papers.identifiers import find, parse

SICI = "10.5555/1234-5678(2001)12<34:abc>2.0.co;2"
SPELLINGS = {
    "arXiv:2206.07682": [
        "2206.07682",
        "2206.07682v2",
        "arXiv: 2206.07682",
        "ARXIV 2206.07682",
        "arXiv preprint arXiv:2206.07682",
        "abs/2206.07682",
        "arxiv.org/abs/2206.07682",
        "https://arxiv.org/pdf/2206.07682v1.pdf",
        "https://arxiv.org/abs/2206.07682?context=cs.CL",
        "https://ar5iv.labs.arxiv.org/html/2206.07682",
        "https://huggingface.co/papers/2206.07682",
        "https://www.alphaxiv.org/overview/2206.07682v3",
        "10.48550/ARXIV.2206.07682",
        "https://doi.org/10.48550/arXiv.2206.07682",
        "https://doi.org/10.48550/arXiv.\n2206.07682",
        "https://doi.org/10.48550/arXiv.2206.\n07682",
        "arXiv:2206.\n07682",
        "arXiv:2206.07\n682",
        "https://arxiv.\norg/abs/\n2206.07682",
    ],
    "arXiv:math/0309136": [
        "math.GT/0309136",
        "arXiv:math/0309136v1",
        "10.48550/arXiv.math/0309136",
    ],
    "arXiv:hep-th/9901001": ["hep-th/9901001", "arXiv:hep-\nth/9901001"],
    "doi:10.5555/owl.12": [
        "10.5555/OWL.12",
        "DOI: 10.5555/owl.12",
        "http://dx.doi.org/10.5555%2Fowl.12",
        "https://press.example.org/doi/full/10.5555/owl.12?via=feed&x=1",
        "https://press.example.org/articles/10.5555/owl.12/full",
        "https://press.example.org/content/pdf/10.5555/owl.12.pdf",
        "https://press.example.org/article?id=10.5555/owl.12&type=printable",
        "doi:10.5555/\nowl.12",
        "doi:10.\n5555/owl.12",
    ],
    "doi:10.5555/s1-024-7-y": ["doi:10.5555/s1-024-\n7-y", "doi:10.5555/s1-024-7-\ny"],
    "doi:10.1101/2020.01.02.123456": [
        "https://www.biorxiv.org/content/10.1101/2020.01.02.123456v1.full.pdf"
    ],
    "doi:10.1038/s41586-020-01234-5": ["https://www.nature.com/articles/s41586-020-01234-5"],
    f"doi:{SICI}": [SICI, "https://doi.org/10.5555/1234-5678(2001)12%3C34:ABC%3E2.0.CO;2"],
}


@pytest.mark.parametrize(("work", "spelling"), [(w, s) for w in SPELLINGS for s in SPELLINGS[w]])
def test_a_spelling_is_parsed_alone_and_found_whole_in_prose(work, spelling):
    assert str(parse(f" {spelling}\n")) == work
    for text in (f"Owls hunt ({spelling}). Bats too.", f"See {spelling}, or “{spelling}”."):
        assert {(str(f.id), text[f.start : f.end]) for f in find(text)} == {(work, spelling)}


@pytest.mark.parametrize(
    ("text", "value", "version", "alternatives"),
    [
        ("(see doi:10.5555/0001-0002(84)90001-6).", "10.5555/0001-0002(84)90001-6", None, []),
        (r"doi = {10.5555/978-1-00\_7}", "10.5555/978-1-00_7", None, []),
        ("http://arxiv.org/abs/solv-int/9901001v2", "solv-int/9901001", 2, []),
        ("https://arxiv.org/html/2401.01234v2#S3", "2401.01234", 2, []),
        (
            "https://doi.org/10.5555/journal.\nabcd.0012345 Received 3 May",
            "10.5555/journal.abcd.0012345",
            None,
            ["10.5555/journal"],
        ),
        ("doi:10.5555/j.2020.\n01.004", "10.5555/j.2020", None, ["10.5555/j.2020.01.004"]),
        ("doi:10.5555/owl.1.\nRoy, M. Bats.", "10.5555/owl.1", None, []),
        ("doi:10.5555/owl.1\n12. Roy, M. Bats.", "10.5555/owl.1", None, []),
        ("doi:10.5555/owl-\n\n12", "10.5555/owl", None, []),
        ("doi:10.5555/owl.1[^2]", "10.5555/owl.1", None, []),
        ("doi:10.5555/2206.07682", "10.5555/2206.07682", None, []),
        ("arXiv:2206.0768 has lost a digit", "2206.0768", None, []),
        ("arXiv:1409.0473\n2 Bats", "1409.0473", None, []),
    ],
)
def test_where_an_identifier_ends(text, value, version, alternatives):
    [found] = find(text)
    assert (found.id.value, found.version) == (value, version)
    assert [other.value for other in found.alternatives] == alternatives


@pytest.mark.parametrize(
    "text",
    [
        "2213.07682",
        "2206.0768",
        "1203.45678",
        "0612.1234",
        "it cost $1203.4567",
        "x = 2206.07682",
        "a mean of 1203.4567",
        "1203.4567 km",
        "1203.4567%",
        "0.25 1203.4567",
        "-1203.4567",
        "1.2206.07682",
        "In 2012. 3456 people came",
        "https://example.org/2206.07682",
        "10.2500/kg",
        "10.5555/",
    ],
)
def test_numbers_that_are_not_identifiers(text):
    assert find(text) == []


@pytest.mark.parametrize("text", ["", "see 2206.07682", "2206.07682 2206.07683", "10.5555/a1 b"])
def test_parse_takes_only_a_lone_identifier(text):
    assert parse(text) is None


def test_a_lone_doi_keeps_unusual_characters():
    assert parse("10.5555/a1,b&c").value == "10.5555/a1,b&c"


def test_an_unrelated_address_stays_out_of_the_span():
    [found] = find("example.org/ 10.5555/a1")
    assert found.start == len("example.org/ ")


def test_neighbours_are_found_apart():
    text = "2206.07682, 2304.15004; doi:10.5555/a1,10.5555/b2\nhttps://doi.org/10.5555/c3"
    values = ["2206.07682", "2304.15004", "10.5555/a1", "10.5555/b2", "10.5555/c3"]
    assert [found.id.value for found in find(text)] == values


PIECES = ["10.5555/", "10.48550/", "arXiv:", "2206.", "07682", "https://arxiv.org/abs/", "%2F", "%"]


@given(st.lists(st.sampled_from([*PIECES, *"\n ().-/v1a\\_"]) | st.text(max_size=2), max_size=30))
def test_spans_are_ordered_and_hold_their_identifier(pieces):
    text, end = "".join(pieces), 0
    for found in find(text):
        assert end <= found.start < found.end <= len(text)
        end = found.end
        assert found.id in [again.id for again in find(text[found.start : end])]


def test_a_doi_that_stands_alone_needs_no_digit():
    assert parse("10.5555/eel") == ("doi", "10.5555/eel")
