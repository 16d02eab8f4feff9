"""GraphML, for NetworkX, Gephi and yEd (docs/formats.md).

No edge can end on an edge. So a link that another link points at becomes a node, with an edge in
from its source and an edge out to its target. Every other link is one edge.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from claims.formats import model, paper_names
from claims.formats.conversion import Exported, Part, counted, left_out
from claims.services.claims import DETAILS
from papers.record import year_of

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_TYPES = {int: "int", bool: "boolean", str: "string"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CARRIED = (
    *(Part.QUALIFIES, Part.UNDERCUTS, Part.UNDERPINS, Part.BASES, Part.NOTES),
    *(Part.DETAILS, Part.STATUSES, Part.POSITIONS, Part.QUESTIONS),
)

_Values = Mapping[str, str | int | bool | None]


def write(file: model.DebateFile, statuses: Mapping[str, str]) -> Exported:
    document = _Document()
    document.describe(document.graph, {"name": next((d.question for d in file.debates), "")})
    claims = _claims(document, file, statuses)
    sources = {link.source_paper for link in file.links}
    papers = {p.citekey: document.node(_paper(p)) for p in file.papers if p.citekey in sources}
    targets = {link.target_link for link in file.links}
    values = {link.id: _link(link) for link in file.links}
    links = {i: document.node({"type": "link", **v}) for i, v in values.items() if i in targets}
    for link in file.links:
        source = papers.get(link.source_paper or "") or claims[link.source_claim or ""]
        if link.id in links:
            document.edge(source, links[link.id], {"kind": "source"})
        target = claims.get(link.target_claim or "") or links[link.target_link or ""]
        document.edge(links.get(link.id, source), target, values[link.id])
    losses = left_out(file, _CARRIED)
    if links:
        losses.append(f"Written as nodes, as others point at them: {counted(len(links), 'link')}.")
    if unanswered := sum(not debate.positions for debate in file.debates[1:]):
        losses.append(f"Left out, as they have no positions: {counted(unanswered, 'question')}.")
    return Exported(document.text(), losses)


class _Document:
    def __init__(self) -> None:
        self.graph = Element("graph", id="debate", edgedefault="directed")
        self._keys: dict[str, Element] = {}

    def node(self, values: _Values) -> str:
        name = f"n{len(self.graph)}"
        self.describe(SubElement(self.graph, "node", id=name), values)
        return name

    def edge(self, source: str, target: str, values: _Values) -> None:
        ends = {"id": f"e{len(self.graph)}", "source": source, "target": target}
        self.describe(SubElement(self.graph, "edge", ends), values)

    def describe(self, element: Element, values: _Values) -> None:
        for name, value in values.items():
            if value is not None and value != "":
                key = f"{element.tag}_{name}"
                declared = {"for": element.tag, "attr.name": name, "attr.type": _TYPES[type(value)]}
                self._keys.setdefault(key, Element("key", {"id": key, **declared}))
                text = value if isinstance(value, str) else str(value).lower()
                SubElement(element, "data", key=key).text = _NOT_XML.sub("", text)

    def text(self) -> str:
        root = Element("graphml", xmlns=_NAMESPACE)
        root.extend([*self._keys.values(), self.graph])
        ElementTree.indent(root, " ")
        body = ElementTree.tostring(root, encoding="unicode")
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'


def _claims(
    document: _Document, file: model.DebateFile, statuses: Mapping[str, str]
) -> dict[str, str]:
    labels, questions = defaultdict(list), defaultdict(list)
    for debate in file.debates:
        for position in debate.positions:
            labels[position.claim].append(position.label)
            questions[position.claim].append(debate.question)
    return {
        claim.id: document.node(
            {
                "type": "claim",
                "uid": claim.id,
                "label": claim.text,
                "status": str(statuses.get(claim.id, "")),
                "position": "\n".join(labels[claim.id]),
                "question": "\n".join(questions[claim.id]),
                **{name: getattr(claim, name) for name in DETAILS},
            }
        )
        for claim in file.claims
    }


def _paper(paper: model.Paper) -> _Values:
    year = year_of(paper.csl)
    return {
        "type": "paper",
        "label": paper_names.short_name(paper),
        "citekey": paper.citekey,
        "title": paper_names.title(paper),
        "year": year if year and abs(year) < 2**31 else None,
        "identifiers": " ".join(f"{work.scheme}:{work.value}" for work in paper.identifiers),
        "retracted": paper.retracted,
    }


def _link(link: model.Link) -> _Values:
    kind = link.kind.value
    return {"uid": link.id, "label": kind, "kind": kind, "basis": link.basis, "note": link.note}
