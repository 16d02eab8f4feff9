import pytest

from claims.models import Claim, Draft
from claims.services import tagging, withdrawal
from cruxmap.pages.forms import claim_options
from tests.support.cited import hedges
from tests.support.library import OWNER, add_file, make_claim, make_debate, make_paper


@pytest.fixture
def case(db):
    case = hedges()
    case.newest, _ = make_debate("Do naps help?", "Naps help.")
    return case


def listed(subject, words=""):
    groups = claim_options.groups(subject, words)
    return {heading: [one.claim.text for one in options] for heading, options in groups}


def test_positions_come_first_then_the_nearest_then_the_unplaced(case):
    deep, near = make_claim("Bees nest in banks."), make_claim("Hedges cost land.")
    tagging.tag(OWNER, deep, "supports", case.claim)
    tagging.tag(OWNER, near, "rebuts", case.position.claim)
    make_claim("Hedges shelter sheep.", debate=case.debate)
    withdrawal.withdraw(OWNER, make_claim("Hedges sing.", debate=case.debate))
    placed = [case.position.claim, case.claim, near, deep]
    assert listed(f"debate:{case.debate.pk}") == {
        "In “Should farms plant hedges?”": [claim.text for claim in placed],
        "Not yet placed in “Should farms plant hedges?”": ["Hedges shelter sheep."],
    }


def test_the_debates_matches_come_before_closer_ones(case):
    make_claim("Wild bees.")
    assert list(listed(f"debate:{case.debate.pk}", "wild bees").items()) == [
        ("In “Should farms plant hedges?”", [case.claim.text]),
        ("Elsewhere in the library", ["Wild bees."]),
    ]


def test_the_debate_of_a_claim_a_link_or_a_paper(case):
    mentioned = make_paper("Only cited")
    case.essay.citations.create(
        document=case.essay.documents.get(), paper=mentioned, state="resolved"
    )
    source = add_file("more.md", "# More on hedges\n\nThey are green.\n", "essay")
    Draft.objects.create(debate=case.debate, method="rules").sources.add(source)
    loose = make_claim("Hedges shelter sheep.", debate=case.debate)
    for record in (case.claim, loose, case.link, case.study, case.essay, mentioned, source.paper):
        subject = f"{record._meta.model_name}:{record.pk}"
        assert claim_options.debates_of(subject) == [case.debate], record


@pytest.mark.parametrize("subject", ["", "claim:999999", "claim:" + "9" * 30, "user:1", "paper:x"])
def test_with_no_debate_at_hand_the_newest_is_listed(case, subject):
    assert listed(subject) == {"In “Do naps help?”": ["Naps help."]}


def test_each_page_tells_its_picker_what_it_is_about(web, case):
    pages = {
        f"/debates/{case.debate.slug}/": f"debate:{case.debate.pk}",
        f"/debates/{case.debate.slug}/map/?claim={case.claim.pk}": f"debate:{case.debate.pk}",
        f"/claims/{case.claim.pk}/": f"claim:{case.claim.pk}",
        f"/links/{case.link.pk}/": f"link:{case.link.pk}",
        f"/read/{case.study.citekey}/": f"paper:{case.study.pk}",
    }
    for address, subject in pages.items():
        assert f'name="page_subject" value="{subject}"' in web.get(address).text, address


def test_a_typed_claim_remembers_only_a_single_debate(web, case):
    def debate_of(text, paper):
        form = {"claim_text": text, "kind": "supports", "page_subject": f"paper:{paper.pk}"}
        web.post(f"/papers/{paper.citekey}/", form)
        return Claim.objects.get(text=text).debate

    assert debate_of("One.", case.study) == case.debate
    assert debate_of("None.", make_paper("Stray")) is None
    tagging.tag(OWNER, case.study, "supports", case.newest.positions.get().claim)
    assert debate_of("Two.", case.study) is None
