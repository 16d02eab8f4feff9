import pytest

from cruxmap.client import Client, ClientError
from tests.support.drafts import DOUBTS, NAPS, QUESTION, stock


def test_a_notebook_drafts_and_reviews_a_debate(installation, catalogue):
    stock(catalogue)
    naps = installation.folder / installation.write("naps.md", NAPS)
    installation.write("more/doubts.md", DOUBTS)
    installation.run("add", "2101.00001")
    library = Client(installation.serve()[2])

    draft = library.draft(QUESTION, str(naps), "2102.00002")
    assert [source["error"] for source in draft["sources"]] == [None, None]
    [position] = (claim for claim in draft["claims"] if claim["position"])
    library.review(draft["debate"], "reword", row=position["row"], label="Yes")
    done = library.draft("", installation.folder / "more", debate=draft["debate"], accept=True)
    assert not any(claim["waiting"] for claim in done["claims"])
    assert library.positions(debate=draft["debate"])["label"][0] == "Yes"
    with pytest.raises(ClientError, match=r"lost\.md cannot be read"):
        library.draft(QUESTION, installation.folder / "lost.md")
