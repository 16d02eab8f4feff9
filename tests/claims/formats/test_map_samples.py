"""Other people's AIF and Kialo files, with the counts taken from their text by other means."""

import json
import re
from collections import Counter

import pytest

from claims.formats import aif, importing, native
from claims.models import Claim, Link
from tests.support.map_files import LAKE_STATUSES, lake

pytestmark = pytest.mark.django_db


def imported_twice(actor, path):
    first = importing.import_file(actor, path.read_bytes(), path.name)
    again = importing.import_file(actor, path.read_bytes(), path.name)
    assert not +again.created
    assert again.debates == first.debates
    return first


def kinds(links):
    return Counter(links.values_list("kind", flat=True))


@pytest.mark.parametrize("name", ["aif-6064.json", "aif-microtext-6375.json"])
def test_aif(shared, actor, name):
    path = shared / "maps" / name
    content = json.loads(path.read_bytes())
    types = {node["nodeID"]: node["type"] for node in content["nodes"]}
    edges = Counter((types[edge["fromID"]], types[edge["toID"]]) for edge in content["edges"])
    nodes = Counter(types.values())
    imported_twice(actor, path)
    assert Claim.objects.count() == nodes["I"]
    assert kinds(Link.objects) == Counter(
        supports=edges["RA", "I"],
        rebuts=edges["CA", "I"],
        undercuts=edges["CA", "RA"] + edges["CA", "CA"],
        underpins=edges["I", "RA"] + edges["I", "CA"] - nodes["RA"] - nodes["CA"],
    )


def test_kialo(shared, actor):
    path = shared / "maps" / "kialo-6148.txt"
    text = path.read_text(encoding="utf-8")
    imported = imported_twice(actor, path)
    assert Claim.objects.count() == len(re.findall(r"(?m)^\d", text)) - text.count("-> See")
    assert kinds(Link.objects.filter(source_paper=None)) == Counter(
        supports=text.count(". Pro: "), rebuts=text.count(". Con: ")
    )
    sources = Link.objects.exclude(source_paper=None).values_list("basis", flat=True)
    assert list(sources) == ["argument"] * text.count("](http")
    assert imported.debates[0].positions.count() == 1
    assert any("cited sources" in note for note in imported.notes)


def test_an_aif_export_doubles_nothing_in_its_own_library(actor):
    importing.import_file(actor, native.dump(lake()).encode(), "lake.json")
    text = aif.write(lake(), LAKE_STATUSES).text
    assert not +importing.import_file(actor, text.encode(), "lake.aif.json").created
