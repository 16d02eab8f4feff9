import json
import os
import subprocess
from collections import Counter
from contextlib import suppress
from importlib.resources import files as package_files
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claims.formats import aif, native
from cruxcore.errors import Unreadable
from tests.support import skips
from tests.support.map_files import files, lake, positions, said


def graph(*paths):
    """Paths such as "a RA1 b": a small letter is a statement, and the rest name their type."""
    steps = [path.split() for path in paths]
    names = dict.fromkeys(name for step in steps for name in step if name != "gone")
    return {
        "nodes": [
            {"nodeID": n, "type": "I", "text": n}
            if n.islower()
            else {"nodeID": n, "type": n.rstrip("0123456789")}
            for n in names
        ],
        "edges": [{"fromID": a, "toID": b} for step in steps for a, b in pairwise(step)],
    }


def read(content):
    return aif.read(json.dumps(content), "map.json")


@pytest.mark.parametrize(
    ("paths", "links", "loss"),
    [
        (["a RA b", "c CA b"], ["a supports b", "c rebuts b"], ""),
        (["a RA b", "c RA"], ["a supports b", "c underpins (a supports b)"], "1 joint premise"),
        (["a RA b", "c CA RA"], ["a supports b", "c undercuts (a supports b)"], ""),
        (["c RA CA", "a CA b"], ["a rebuts b", "c underpins (a rebuts b)"], ""),
        (["a RA b", "RA c"], ["a supports b", "a supports c"], ""),
        (
            ["a RA1 z", "b RA1", "a RA2 z"],
            ["a supports z", "a underpins (b supports z)", "b supports z"],
            "",
        ),
        (["a RA1 b", "a RA2 b"], ["a supports b"], "same premise: 1 relation"),
        (["a MA b", "c CA MA"], [], "1 rephrase (MA) node"),
        (["L YA a", "L TA L2"], [], "4 dialogue"),
        (["a PA b", "X"], [], '1 "X" node'),
        (["a RA gone"], [], "1 edge to or from a missing node"),
        (["RA a"], [], "1 inference or conflict without"),
        (["a RA a"], [], "1 inference or conflict without"),
        (["a CA1 CA2 CA1", "b CA2"], [], "2 inferences or conflicts without"),
        (["a b"], [], "1 edge straight"),
    ],
)
def test_nodes_become_links(paths, links, loss):
    converted = read(graph(*paths))
    assert said(converted.file) == links
    assert loss in " ".join(converted.losses)


@pytest.mark.parametrize("spelling", ["ca", " CA ", "CA.", "ＣＡ"])
def test_a_type_may_be_spelt_loosely(spelling):
    content = graph("a CA b")
    content["nodes"][1]["type"] = spelling
    assert said(read(content).file) == ["a rebuts b"]


def test_xaif_with_integer_ids_and_null_lists():
    nodes = [
        {"nodeID": 0, "type": "I", "text": "Rain\nfell"},
        {"nodeID": "1", "type": "I", "text": "It is wet"},
        {"nodeID": 2, "type": "RA", "text": "Cause To Effect"},
    ]
    edges = [{"fromID": "0", "toID": 2}, {"fromID": 2, "toID": 1}]
    file = read({"AIF": {"nodes": nodes, "edges": edges, "locutions": None}, "OVA": []}).file
    assert said(file) == ["Rain fell supports It is wet"]
    assert positions(file) == ["It is wet"]
    assert file.links[0].note == "Scheme: Cause To Effect"
    assert file == read({"edges": edges, "nodes": nodes}).file
    assert len(read({"AIF": {"nodes": nodes, "edges": None}}).file.claims) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"nodes": [\n{]}', "line 2, column 2"),
        ("[]", "it is not AIF"),
        ('{"nodes": null}', "holds no claims"),
        ('{"nodes": 3}', '"nodes" must be a list'),
        ('{"nodes": [], "nodes": [1]}', 'two values for "nodes"'),
        ('{"nodes": [{"type": "I"}]}', 'nodes[0]: it needs a "nodeID"'),
        ('{"nodes": [{"nodeID": 7}]}', 'node 7: it needs a "type"'),
        ('{"nodes": [{"nodeID": 1, "type": "I"}, {"nodeID": 1, "type": "L"}]}', "id 1 already"),
        ('{"nodes": [], "edges": [{"fromID": 1}]}', 'edges[0]: it needs a "toID"'),
        ('{"nodes": [], "cruxmap": {"a": "\\u0000"}}', "cannot be stored"),
        pytest.param('{"nodes": ' + "[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(Unreadable) as refusal:
        aif.read(text, "map.json")
    assert str(refusal.value).startswith("map.json: ")
    assert message in str(refusal.value)


def test_a_long_chain_of_undercuts_needs_no_recursion():
    chain = [f"a CA{n + 1} CA{n}" for n in reversed(range(2000))]
    file = read(graph(*chain, "a CA0 b")).file
    assert len(aif.read(aif.write(file, {}).text, "again.json").file.links) == 2001


def test_relations_that_would_multiply_are_refused():
    ladder = [f"a {x}{n + 1} {y}{n}" for n in range(40) for x in ("RA", "CA") for y in ("RA", "CA")]
    with pytest.raises(Unreadable, match="multiply"):
        read(graph("a RA0 b", "a CA0 b", *ladder))


_ids = st.integers(0, 6)
_marks = st.dictionaries(
    st.sampled_from(["id", "paper", "kind", "basis", "debates"]),
    st.sampled_from([None, "x", "qualifies", [], [{}], {"citekey": "k", "csl": {}}]),
    max_size=2,
)


@given(
    st.lists(st.tuples(st.sampled_from(["I", "I", "RA", "CA", "MA", "YA"]), _marks), max_size=6),
    st.lists(st.tuples(_ids, _ids), max_size=20),
)
def test_any_graph_gives_a_sound_file(nodes, edges):
    nodes = [("I", {}), *nodes]
    content = {
        "nodes": [
            {"nodeID": n, "type": kind, "text": "x", "cruxmap": marks}
            for n, (kind, marks) in enumerate(nodes)
        ],
        "edges": [{"fromID": a, "toID": b} for a, b in edges],
    }
    file = read(content).file
    assert native.parse(native.dump(file).encode(), "map") == file


@given(st.integers(0, 2500), st.text(max_size=3))
def test_a_damaged_export_is_read_or_refused(at, noise):
    text = aif.write(lake(), {}).text
    with suppress(Unreadable):
        assert aif.read(text[:at] + noise + text[at + 1 :], "map.json").file.claims


@given(files())
def test_an_export_reads_back(file):
    text = aif.write(file, {}).text
    back = aif.read(text, "map.json").file
    assert aif.looks_like(text)
    assert [(c.id, c.text) for c in back.claims] == [(c.id, c.text) for c in file.claims]
    assert said(back) == said(file)
    assert back.debates == file.debates


def test_a_claim_added_in_another_tool_joins_the_debate():
    content = json.loads(aif.write(lake(), {}).text)
    content["nodes"].append({"nodeID": "new", "type": "I", "text": "Herons came"})
    assert positions(read(content).file) == ["The trout will leave", "Herons came"]


def test_an_export_says_what_it_lost():
    losses = " ".join(aif.write(lake(), {}).losses)
    for lost in ("2 papers", '1 "qualifies" link', "1 passage", "1 note", "1 decision", "statuses"):
        assert lost in losses


def test_a_native_file_is_not_taken_for_aif():
    file = lake()
    file.claims[0].text = 'Say "nodes": twice'
    assert not aif.looks_like(native.dump(file))


_ARGUEBUF = """
import json, sys, warnings, arguebuf
warnings.simplefilter("error")
graph = arguebuf.load.json(sys.stdin)
schemes = [type(node.scheme).__name__ for node in graph.scheme_nodes.values()]
print(json.dumps([[n.plain_text for n in graph.atom_nodes.values()], schemes, len(graph.edges)]))
"""


def test_arguebuf_reads_the_example():
    # It holds lxml back to an older version, so it has an environment of its own.
    variable = "CRUXMAP_TEST_ARGUEBUF_PYTHON"
    python = os.environ.get(variable) or skips.missing(f"{variable} names no Python with arguebuf")
    example = package_files("claims") / "examples/do-language-models-understand.json"
    file = native.parse(example.read_bytes(), "example")
    text = aif.write(file, {}).text
    ran = subprocess.run([python, "-c", _ARGUEBUF], input=text.encode(), capture_output=True)
    assert ran.returncode == 0, ran.stderr.decode()
    statements, schemes, edges = json.loads(ran.stdout)
    kinds = Counter(link.kind for link in file.links)
    assert statements[: len(file.claims)] == [claim.text for claim in file.claims]
    assert schemes.count("Attack") == kinds["rebuts"] + kinds["undercuts"]
    assert schemes.count("Support") >= kinds["supports"] > 0
    assert edges == len(file.links) + len(schemes)
