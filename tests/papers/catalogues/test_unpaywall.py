import pytest

from cruxcore.errors import Unavailable
from tests.support.catalogue import Answer


def test_what_is_sent(fake, unpaywall):
    unpaywall.pdf_addresses("10.1000/a#1")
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
