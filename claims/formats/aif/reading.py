"""What an AIF graph says, in claims and links (docs/formats.md)."""

import heapq
import json
from collections import Counter, defaultdict
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from claims.formats import integrity, model
from claims.formats.aif.nodes import Edge, Graph, Node
from claims.formats.conversion import Builder, Converted, shortened
from claims.reasoning.graph import Basis, Kind
from cruxcore.errors import Invalid

_Model = TypeVar("_Model", bound=BaseModel)

# What each type of node is when it points at a statement, and at another relation.
_KINDS = {"RA": (Kind.SUPPORTS, Kind.UNDERPINS), "CA": (Kind.REBUTS, Kind.UNDERCUTS)}
_NOT_CARRIED = {
    "MA": "rephrase (MA) node",
    "PA": "preference (PA) node",
    **dict.fromkeys(("L", "YA", "TA"), "dialogue (L, YA or TA) node"),
}
_NO_SCHEME = {"", "ra", "ca", "ma", "default inference", "default conflict", "qualification"}
# Relations that each point at several others multiply, so a small file could fill the memory.
_MOST_LINKS_AN_EDGE = 20


def convert(graph: Graph, name: str) -> Converted:
    return _Reading(graph, name).run()


class _Reading:
    def __init__(self, graph: Graph, name: str) -> None:
        self.graph = graph
        # The ids come from what the file says, however its JSON is spelt.
        said = [(key, node.type, node.text) for key, node in graph.nodes.items()]
        self.map = Builder(json.dumps([said, [(e.source, e.target) for e in graph.edges]]), name)
        self.claims: dict[str, str] = {}
        self.papers: dict[str, model.Paper] = {}
        self.relations: dict[str, Node] = {}
        self.premises: dict[str, dict[str, Edge]] = defaultdict(dict)
        self.conclusions: dict[str, dict[str, None]] = defaultdict(dict)
        self.made: dict[str, list[str]] = {}

    def run(self) -> Converted:
        for key, node in self.graph.nodes.items():
            self._node(key, node)
        self.map.lose("record of a speaker", "records of speakers", self.graph.locutions)
        for edge in self.graph.edges:
            self._edge(edge)
        for key in self._targets_first():
            self.made[key] = self._relation(key)
        self.map.lose(
            "inference or conflict without a usable premise and conclusion",
            "inferences or conflicts without a usable premise and conclusion",
            sum(not self.made.get(key) for key in self.relations),
        )
        return self._finish()

    def _node(self, key: str, node: Node) -> None:
        if node.type == "I":
            self._statement(key, node)
        elif node.type in _KINDS or (node.type == "MA" and node.marks.get("kind") == "qualifies"):
            self.relations[key] = node
        else:
            self.map.lose(_NOT_CARRIED.get(node.type, f'"{shortened(node.type, 20)}" node'))

    def _statement(self, key: str, node: Node) -> None:
        if "paper" in node.marks and (paper := self._ours(model.Paper, node.marks["paper"])):
            self.papers[key] = paper
            return
        claim = None
        if "id" in node.marks:
            claim = self._ours(model.Claim, {"id": node.marks["id"], "text": node.text})
        # Another tool may have copied the node, with its marks.
        if claim and claim.id not in self.map.claims:
            self.map.claims[claim.id], self.claims[key] = claim, claim.id
        else:
            self.claims[key] = self.map.claim(key, node.text)

    def _ours(self, shape: type[_Model], given: Any) -> _Model | None:
        try:
            return shape.model_validate(given)
        except ValidationError:
            self.map.lose('damaged "cruxmap" entry', 'damaged "cruxmap" entries')
            return None

    def _edge(self, edge: Edge) -> None:
        source, target = self.graph.nodes.get(edge.source), self.graph.nodes.get(edge.target)
        if not source or not target:
            self.map.lose("edge to or from a missing node", "edges to or from missing nodes")
        elif edge.source in self.relations:
            self.conclusions[edge.source][edge.target] = None
        elif source.type == "I" and edge.target in self.relations:
            self.premises[edge.target].setdefault(edge.source, edge)
        elif source.type == target.type == "I":
            self.map.lose("edge straight between statements", "edges straight between statements")

    def _targets_first(self) -> list[str]:
        """The relations, except those that hang on a circle of relations.

        Those with fewer premises go first, as they have less choice of one to lead.
        """
        rank = {key: (len(self.premises[key]), n, key) for n, key in enumerate(self.relations)}
        aimed_at, unmet = defaultdict(list), Counter[str]()
        for key in self.relations:
            for target in self.conclusions[key]:
                if target in self.relations:
                    aimed_at[target].append(key)
                    unmet[key] += 1
        ready, order = sorted(rank[key] for key in self.relations if not unmet[key]), []
        while ready:
            order.append(heapq.heappop(ready)[-1])
            for key in aimed_at[order[-1]]:
                unmet[key] -= 1
                if not unmet[key]:
                    heapq.heappush(ready, rank[key])
        return order

    def _relation(self, key: str) -> list[str]:
        """The links that stand for this node: one for each thing that it points at."""
        node = self.relations[key]
        on_claim, on_link = _KINDS.get(node.type, (Kind.QUALIFIES, None))
        aims: list[tuple[Kind, str]] = []
        for target in self.conclusions[key]:
            if target in self.claims:
                aims.append((on_claim, self.claims[target]))
            elif on_link and self.made.get(target):
                aims += [(on_link, link) for link in self.made[target]]
            elif len(self.conclusions[key]) > 1:
                self.map.lose("conclusion that is no claim", "conclusions that are no claims")
        note = "" if node.text.lower() in _NO_SCHEME else f"Scheme: {node.text}"
        premises = list(self.premises[key].values())
        links = (self._argument(premises, kind, target, note) for kind, target in aims)
        return list(dict.fromkeys(link for link in links if link))

    def _argument(self, premises: list[Edge], kind: Kind, target: str, note: str) -> str | None:
        """One premise makes the link, and the link depends on the others."""
        able = [p for p in premises if self.claims.get(p.source) != target]
        if not able:
            return None
        # Two arguments that shared a link would each come to depend on the other's premises.
        free = [p for p in able if self._id(p, kind, target) not in self.map.links]
        if not free:
            self.map.remark("Joined with another from the same premise", "relation")
        leader = (free or able)[0]
        link = self._link(leader, kind, target, note)
        for premise in premises:
            if premise is not leader:
                self._link(premise, Kind.UNDERPINS, link, "")
        if not self.graph.marks:
            became = 'Read as "depends on" links to the link from the first premise'
            self.map.remark(became, "joint premise", count=len(premises) - 1)
        return link

    def _id(self, premise: Edge, kind: Kind, target: str) -> str:
        return self.map.id_of("link", premise.source, kind.value, target)

    def _link(self, premise: Edge, kind: Kind, target: str, note: str) -> str:
        if len(self.map.links) > _MOST_LINKS_AN_EDGE * len(self.graph.edges):
            raise Invalid("its relations point at so many others that the links would multiply")
        uid = self._id(premise, kind, target)
        ends = {"target_link" if kind.points_at_link else "target_claim": target}
        if paper := self.papers.get(premise.source):
            found = premise.marks.get("basis") == Basis.FINDING
            basis = Basis.FINDING if found else Basis.ARGUMENT
            ends |= {"source_paper": paper.citekey, "basis": basis.value}
        else:
            ends["source_claim"] = self.claims[premise.source]
        link = model.Link.model_validate({"id": uid, "kind": kind, "note": note, **ends})
        self.map.links.setdefault(uid, link)
        return uid

    def _finish(self) -> Converted:
        given = self.graph.marks.get("debates")
        ours = [self._ours(model.Debate, d) for d in (given if isinstance(given, list) else ())]
        debates = [debate for debate in ours if debate]
        for debate in debates:
            debate.positions = [p for p in debate.positions if p.claim in self.map.claims]
        held = dict.fromkeys(p.claim for debate in debates for p in debate.positions)
        converted = self.map.finish(positions=held)
        if debates:
            added = [p for p in converted.file.debates[0].positions if p.claim not in held]
            debates[0].positions += added
            converted.file.debates = debates
        converted.file.papers = list({p.citekey: p for p in self.papers.values()}.values())
        integrity.check(converted.file)
        return converted
