import json

import pytest

from papers import names, similarity
from papers.record import Record, WorkId

TEAM = "Ken Ito; Mia Roy; Eva Berg; Tom Hale"
HEARING = (
    "Barn owls strike prey in total darkness. We trained twelve birds, plugged one ear, and "
    "measured how far each strike missed. Elevation errors grew while azimuth stayed accurate."
)
FLIGHT = (
    "Serrated feathers dampen turbulence. Wind tunnel recordings of mounted wings reveal quieter "
    "gliding at low speeds, suggesting designs for fans, turbines and small drones."
)


def record(title, authors="Ken Ito", year=2021, arxiv=None, doi=None, versions=(), **csl):
    people = (
        [names.split_name(a) for a in authors.split(";")] if isinstance(authors, str) else authors
    )
    csl |= {"title": title, "author": [person for person in people if person]}
    if year:
        csl["issued"] = {"date-parts": [[year]]}
    if doi:
        csl["container-title"] = "Bird Studies"
    ids = tuple(WorkId(*pair) for pair in (("arxiv", arxiv), ("doi", doi)) if pair[1])
    return Record(csl, ids, versions=versions)


def preprint(title, authors=TEAM, **values):
    return record(title, authors, arxiv="2101.00001", **values)


def article(title, authors=TEAM, year=2022, **values):
    return record(title, authors, year, doi="10.5555/owl.1", **values)


BOOK = {"type": "chapter", "container-title": "Night Life", "ISBN": "1", "DOI": "10.5555/b"}
LONG = "How barn owls locate their prey"
SAME = {
    "preprint and article": (preprint("On Quiet Owls", "Ito"), article("On Quiet Owls", "Ito")),
    "accent, dash, case and missing year": (
        record("Rules--a study", "Muller, Eva", None),
        record("Rules—A Study", "Eva Müller"),
    ),
    "suffix": (record(LONG, "Hale, Jr., Tom R."), record(LONG, "Tom Hale")),
    "particle": (record(LONG, "van den Berg, Anna"), record(LONG, "Berg, Anna van den")),
    "organisation": (record(LONG, "Office for Science and Trade; Mia Roy"),) * 2,
    "chinese": (record("猫头鹰的听觉", "陈, 静; 林, 伟"), record("猫头鹰的听觉", "陈, 静")),
    "subtitle": (record(LONG), article(f"{LONG}: a field study", "Ken Ito", 2021)),
    "retitled, by abstract": (
        preprint("Ears in the dark", abstract=HEARING),
        article(LONG, abstract=HEARING.replace("twelve", "fifteen")),
    ),
    "retitled, no abstracts": (
        preprint("Dark hunts: plugged ears make barn owls miss prey"),
        article("Barn owls miss prey when ears are plugged"),
    ),
    "named by the catalogue": (
        preprint("Ears in the dark", versions=(WorkId("doi", "10.5555/owl.1"),)),
        article(LONG),
    ),
}
DIFFERENT = {
    "chapters": (record("Owls", "Ito", **BOOK), record("Bats", "Roy", **BOOK)),
    "one author's chapters": (record("Owls", "Ito", **BOOK), record("Bats", "Ito", **BOOK)),
    "editions": (record("Logic", "Roy", 1999, edition=1), record("Logic", "Roy", 2008, edition=2)),
    "close editions": (record(LONG), record(LONG, year=2022, edition="Second")),
    "parts": (preprint(f"{LONG}, part I"), article(f"{LONG}, part II")),
    "erratum": (preprint(LONG), article(f"Erratum: {LONG}")),
    "correction": (
        preprint(LONG, abstract=HEARING),
        article(f"Author Correction: {LONG}", abstract=HEARING),
    ),
    "comment": (preprint(LONG), article(f"Comment on “{LONG}”")),
    "one team": (preprint(LONG, abstract=HEARING), article("How barn owls fly", abstract=FLIGHT)),
    "one team, no abstracts": (preprint(LONG), article("Why barn owls fly in silence")),
    "other authors": (preprint(LONG, "Mia Roy"), article(LONG, "Ken Ito")),
    "a column": (record("Editorial", doi="10.5555/a"), record("Editorial", doi="10.5555/b")),
    "no titles": (record(""), record("")),
}


@pytest.mark.parametrize("name", [*SAME, *DIFFERENT])
def test_pairs(name):
    first, second = (SAME | DIFFERENT)[name]
    assert bool(similarity.reason(first, second)) == (name in SAME)
    assert similarity.reason(first, second) == similarity.reason(second, first)


def _shared_record(work, abstract, published=False):
    values = {"abstract": work["abstract"] or ""} if abstract else {}
    if published or not work["arxiv_id"]:
        values["doi"] = work["doi"] or f"10.5555/{work['key']}"
    else:
        values["arxiv"] = work["arxiv_id"]
    year = int(str(work["published"] or 0)[:4])
    return record(work["title"], ";".join(work["authors"]), year, **values)


@pytest.mark.parametrize("abstract", [True, False])
def test_only_the_retitled_article_is_found_among_real_works(shared, abstract):
    works = json.loads((shared / "papers/works.json").read_text())
    records = {work["key"]: _shared_record(work, abstract) for work in works}
    found = [
        (a, b)
        for a in records
        for b in records
        if a < b and similarity.reason(records[a], records[b])
    ]
    assert found == [("shumailov2023curse", "shumailov2024nature")]
