import re

import pytest
from hypothesis import given
from markdown_it import MarkdownIt

from claims.formats import ledger, model, pruning
from tests.support.map_files import LAKE_STATUSES, files, lake


def records(file, statuses=LAKE_STATUSES):
    """Each record's fields, by its letter and title."""
    found = {}
    for block in ledger.write(file, statuses).text.split("\n\n"):
        if heading := re.match(r"### ((\w)-c\d+): (.*)", block):
            pairs = re.split(" · |\n", block.strip())[1:]
            fields = dict(pair.split(": ", 1) for pair in pairs)
            found[heading[2], heading[3]] = {"id": heading[1], **fields}
    return found


def evidence(found, source):
    return next(v for (_, title), v in found.items() if title.startswith(source))


def test_records_refer_to_each_other():
    found = records(lake())
    warm, fish = found["H", "The lake is warming"], found["H", "The trout will leave"]
    promoted, roy = found["C", "The lake is warming"], evidence(found, "Roy 2021")
    assert fish["Answers"] == found["Q", "Will they go?"]["id"]
    assert fish["Challenges"] == found["H", "The sensors drifted"]["id"]
    assert fish["Qualified By"] == found["H", "Deep water stays cold"]["id"]
    assert f"underpins the link by which {warm['id']} supports" in fish["Reasoning"]
    assert (warm["Evidence"], warm["Promoted To"]) == (roy["id"], promoted["id"])
    assert promoted["Depends On"] == f"{warm['id']}, {roy['id']}"
    assert roy["Observation"] == "“It rose by two degrees.” (p. 3)"
    assert roy["Interpretation"] == f"supports {warm['id']}. Surface only."
    assert found["D", "Plant shade"]["Basis"] == f"{promoted['id']}, {fish['id']}"


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("open", "active"),
        ("tentative", "supported"),
        ("contested", "weakened"),
        ("opposed", "weakened"),
        ("supported", "promoted"),
    ],
)
def test_statuses_of_hypotheses(ours, theirs):
    found = records(lake(), {"warm": ours})
    assert found["H", "The lake is warming"]["Status"] == theirs
    assert (("C", "The lake is warming") in found) == (ours == "supported")


@pytest.mark.parametrize(("grounded", "status"), [(True, "disputed"), (False, "valid")])
def test_evidence_is_disputed_only_by_an_undercut_with_grounds(grounded, status):
    file = lake()
    file.papers[0].retracted = not grounded
    assert evidence(records(pruning.standing(file)), "On trout")["Status"] == status


def test_a_claim_depends_only_on_the_supports_that_settle_it():
    file = lake()
    file.links.append(model.Link(id="x", kind="supports", source_claim="deep", target_claim="warm"))
    found = records(file)
    unsettled = found["H", "Deep water stays cold"]["id"]
    assert unsettled in found["H", "The lake is warming"]["Evidence"]
    assert unsettled not in found["C", "The lake is warming"]["Depends On"]


def test_ids_outlast_additions_removals_and_changes_of_status():
    before, file = records(lake()), lake()
    file.claims.insert(0, model.Claim(id="new", text="Herons came"))
    del file.links[0]
    after = records(file, {"fish": "supported"})
    kept = before.keys() & after.keys()
    assert {letter for letter, _ in kept} == set("QHED")
    assert all(before[key]["id"] == after[key]["id"] for key in kept)


def test_numbers_that_clash_are_told_apart(monkeypatch):
    monkeypatch.setattr(ledger, "_DIGITS", 1)
    file = model.DebateFile(claims=[model.Claim(id=str(n), text=str(n)) for n in range(30)])
    assert len({record["id"] for record in records(file).values()}) == 30


@given(files())
def test_text_cannot_forge_a_heading_or_a_field(file):
    text = ledger.write(file, {"c0": "supported"}).text
    tokens = MarkdownIt().parse(text)
    count = len(file.claims) + sum(bool(link.source_paper) for link in file.links) + 3
    headings = [token.tag for token in tokens if token.type == "heading_open"]
    assert (headings.count("h2"), headings.count("h3"), len(headings)) == (6, count, count + 7)
    assert {part.type for token in tokens for part in token.children or ()} == {"text", "softbreak"}
    lines = text.splitlines()
    assert sum(line.startswith("Status:") for line in lines) == count
    assert all(line.startswith("Status:") for line in lines if "·" in line)
