import pytest

from cruxmap.errors import Unavailable
from cruxmap.papers.catalogues.unpaywall import Unpaywall
from tests.support.catalogue import Answer


@pytest.fixture
def unpaywall(fake, gate):
    return Unpaywall(fake.url("unpaywall"), gate, "mia@example.org")


@pytest.mark.parametrize(("name", "ends"), [("oa", ["E4832.full.pdf"]), ("closed", [])])
def test_recorded_replies(shared, fake, unpaywall, name, ends):
    reply = shared / f"services/recorded/unpaywall/{name}.json"
    fake.fail("unpaywall", Answer(reply.read_bytes()))
    assert [url.rpartition("/")[2] for url in unpaywall.pdf_addresses("10.1000/a#1")[:1]] == ends
    (asked,) = fake.requests
    assert (asked.path, asked.params) == ("v2/10.1000/a#1", {"email": "mia@example.org"})


def test_an_unknown_doi_has_no_copy(unpaywall):
    assert unpaywall.pdf_addresses("10.1000/none") == []


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (422, "CRUXMAP_EMAIL"),
        (503, "out of service"),
        ("html", "web page"),
        (Answer(b"[]"), "record"),
    ],
)
def test_a_fault_is_not_taken_for_a_closed_paper(fake, unpaywall, fault, cause):
    fake.fail("unpaywall", fault)
    with pytest.raises(Unavailable, match=cause):
        unpaywall.pdf_addresses("10.1000/a1")
