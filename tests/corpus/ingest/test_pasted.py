import pytest

from corpus.ingest import pasted
from corpus.models import Source

TITLE = "How barn owls locate prey in the dark"


def refusal(text):
    with pytest.raises(pasted.NotAnEssay) as raised:
        pasted.listed(text)
    assert raised.value.field == "text"
    return raised.value


@pytest.mark.parametrize(
    "text",
    [
        "Owls hunt by ear. Bats do not.",
        "Owls hunt by ear.\nBats do not.\nMoths jam them.",
        "Do owls see at night? I doubt it.",
        "Owls at dusk\n\nOwls hunt by ear.",
        "Owls hunt by ear, as arXiv:2101.00001 shows.",
        "Roy et al. (2020) found that owls listen. I am not so sure.",
        "In March 2020, Roy counted owls. They were few.",
        "Owls hunt by ear, and they do so even\nunder snow. Bats call out instead, and\nlisten.",
        "Owls hunt by ear. See the trial below.\n2101.00001",
        "Roy, M. (2020). Ears of owls. Hoot, 3.\nIto, K. (2021). Snow. Hoot, 4.",
        "猫头鹰靠听觉捕猎。蝙蝠则靠回声定位。",
        "owls hunt by ear and nobody told me why " * 5,
    ],
)
def test_a_short_note_is_an_essay(text):
    assert pasted.listed(text) == []


@pytest.mark.parametrize(
    ("text", "query"),
    [
        (f" {TITLE}\r\n", TITLE),
        (f"{TITLE}.", f"{TITLE}."),
        ("Do owls see? A closer look", "Do owls see? A closer look"),
        ("owls, hearing, snow", "owls, hearing, snow"),
        ("owls\nhearing", "owls"),
        ("GPT-4 2023", "GPT-4 2023"),
        (f"1. {TITLE}\n2. Do bats see?\n3. Can moths hear?\n" * 4, TITLE),
        ("Hearing in Barn Owls.\nSonar among Cave Bats.", "Hearing in Barn Owls."),
        (f"Roy, M. A., & Ito, K. (2020). {TITLE}. Journal of owl studies, 3(2), 1-9.", TITLE),
        (f"Mia Roy and Ken Ito. 2020. {TITLE}. In Proceedings of Hoot.", TITLE),
        (f'Roy, Mia, et al. "{TITLE}." Hoot 3 (2020): 1-9.', TITLE),
        (f"[4] Roy MA, Ito K. {TITLE}. Hoot. 2020;3:1-9.", TITLE),
        (f"M. Roy and K. Ito, “{TITLE},” Hoot, vol. 3, 2020.", TITLE),
    ],
)
def test_a_title_keywords_or_a_reference_is_a_search(text, query):
    assert refusal(text).query == query


def test_a_reference_is_told_its_identifier():
    error = refusal(f"Roy, M. (2020). {TITLE}. Hoot, 3. https://doi.org/10.5555/owl.1")
    assert str(error).endswith("doi:10.5555/owl.1")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        *[(t, "an arXiv id") for t in ("2206.0768", "arxiv 2206", "arXiv:2206.0768", "22O6.07682")],
        ("https://arxiv.org/abs/2206.0768", "an arXiv id"),
        *[(t, "a DOI") for t in ("10.1038", "doi:10/abc", "DOI 10.1038/")],
        *[(t, "an http") for t in ("htp://a.test/b", "https:/a.test", "a.test/owls")],
    ],
)
def test_a_mistyped_identifier_is_named(text, kind):
    error = refusal(text)
    assert f"“{text}” is not {kind}" in str(error)
    assert "looks like" in str(error)
    assert not error.query


def test_each_of_a_mistyped_list_is_named():
    assert str(refusal("2206.0768, 10.1038\nhtp://a.test")).count("is not") == 3


@pytest.mark.parametrize(
    "entries",
    [
        ["https://a.test/owls", "2101.00001", "www.b.test", "doi: 10.5555/bat.1"],
        ["2101.00001", "arxiv 2206"],
        ["2101.00001", TITLE],
    ],
)
@pytest.mark.parametrize("label", ["", "- ", "1. "])
def test_a_list_keeps_each_line(entries, label):
    assert pasted.listed("\r\n".join(label + entry for entry in entries)) == entries


def test_the_api_refuses_it_alone_and_reports_it_among_others(api):
    alone = api.post("/api/v1/sources/", {"text": TITLE})
    assert (alone.status_code, Source.objects.count()) == (400, 0)
    assert TITLE in alone.json()["text"][0]
    among = api.post("/api/v1/sources/", {"text": TITLE, "identifiers": ["2101.00001"]})
    refused, added = sorted(among.json()["sources"], key=lambda source: not source["error"])
    assert TITLE in refused["error"]
    assert added["citekey"]
