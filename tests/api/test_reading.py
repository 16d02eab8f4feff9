from corpus.services import files, passages
from tests.support.library import add_file, make_claim
from tests.support.pdfs import make_pdf


def test_a_passages_boxes_and_its_page(api, web, actor):
    paper = add_file("otters.pdf", make_pdf(["Voles dig.", "Otters keep a stone."])).paper
    passage = passages.quote(actor, paper, "keep a stone")
    found = api.get(f"/api/v1/passages/{passage.pk}/boxes/").json()
    assert [box["page"] for box in found["boxes"]] == [2]
    route = f"/api/v1/documents/{found['document']}/image/?page="
    image = api.get(f"{route}2")
    assert image.content.startswith(b"\x89PNG")
    assert api.get(f"{route}2", headers={"If-None-Match": image["ETag"]}).status_code == 304
    assert api.get(f"{route}3").json() == {"page": ["This PDF has pages 1 to 2."]}
    assert web.get(f"/documents/{found['document']}/pages/3/").status_code == 404
    files.delete(passage.document.file_hash)
    assert "missing" in api.get(f"{route}2").json()["detail"]
    fallback = web.get(f"/passages/{passage.pk}/", follow=True).text
    assert "missing from the data folder" in fallback
    assert 'class="sought"' in fallback


def test_a_similar_claim_is_merged_and_parted(api):
    kept, twin = make_claim("Naps help recall."), make_claim("Recall is helped by napping.")
    found = api.get("/api/v1/claims/similar/?text=naps+never+help+recall").json()["results"]
    assert [(row["claim"]["id"], row["opposite"]) for row in found] == [
        (kept.pk, True),
        (twin.pk, True),
    ]
    assert list(api.get("/api/v1/claims/similar/").json()) == ["text"]
    route = f"/api/v1/claims/{twin.pk}/"
    assert list(api.post(f"{route}merge/", {"into": twin.pk}).json()) == ["into"]
    assert api.post(f"{route}merge/", {"into": kept.pk}).json()["id"] == kept.pk
    assert api.get(route).json()["merged_into"] == kept.pk
    assert api.post(f"{route}restore/").status_code == 400
    assert api.post(f"{route}unmerge/").json()["withdrawn_at"] is None
    assert api.post(f"{route}unmerge/").status_code == 400
