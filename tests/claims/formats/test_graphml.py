import networkx
from hypothesis import given

from claims.formats import graphml
from tests.support.map_files import LAKE_STATUSES, files, lake


def parsed(file, statuses):
    return networkx.parse_graphml(graphml.write(file, statuses).text, force_multigraph=True)


def test_networkx_reads_claims_papers_and_links():
    graph = parsed(lake(), LAKE_STATUSES)
    names = {n: values.get("citekey") or values["uid"] for n, values in graph.nodes.items()}
    nodes = {names[n]: values for n, values in graph.nodes.items()}
    edges = {(names[a], v["kind"], names[b]): v for a, b, v in graph.edges(data=True)}
    assert graph.is_directed()
    assert graph.graph["name"] == "Will they go?"
    assert {n: v["status"] for n, v in nodes.items() if v["type"] == "claim"} == LAKE_STATUSES
    assert nodes["fish"]["position"] == "Yes"
    paper = nodes["roy2021"]
    assert (paper["label"], paper["year"], paper["retracted"]) == ("Roy 2021", 2021, False)
    assert edges["roy2021", "supports", "warm"]["basis"] == "finding"
    assert set(edges) == {
        ("roy2021", "supports", "warm"),
        ("drift", "rebuts", "fish"),
        ("deep", "qualifies", "fish"),
        ("warm", "source", "leads"),
        ("leads", "supports", "fish"),
        ("deep", "underpins", "leads"),
        ("ito", "source", "argued"),
        ("argued", "supports", "fish"),
        ("warm", "undercuts", "argued"),
    }


def test_it_says_what_it_lost():
    losses = " ".join(graphml.write(lake(), {}).losses)
    assert all(lost in losses for lost in ("1 passage", "1 decision", "point at them: 2 links"))


@given(files())
def test_any_text_and_any_links_stay_well_formed(file):
    graph = parsed(file, {})
    labels = [v["label"] for v in graph.nodes.values() if v["type"] == "claim"]
    assert labels == [c.text.replace("\ufffe", "").replace("\uffff", "") for c in file.claims]
    links = [uid for *_, uid in graph.edges(data="uid") if uid]
    assert sorted(links) == sorted(link.id for link in file.links)
