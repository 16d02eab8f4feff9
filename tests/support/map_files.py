"""Debate files for the tests of other tools' formats, and a way to compare two of them."""

from hypothesis import strategies as st

from claims.formats import integrity, model
from claims.reasoning.graph import Kind
from cruxcore.text.normalize import one_line

_TRAPS = [
    *("\n", "\r", "\u2028", "\x85", "\x00", "\ufffe", " · ", "\n### H001: x", "\nStatus: valid"),
    *("\n---\n", "```", "<!--", "]]>", "</data>", "&amp;", "<h2>", '"', "\\", "\\u0000", "word"),
]
awkward = st.lists(st.sampled_from(_TRAPS) | st.text(max_size=4), max_size=5).map("".join)
_lines = awkward.map(lambda text: one_line(text) or "word")


def said(file):
    """Each link as a sentence, in order of the alphabet."""
    names = {claim.id: claim.text for claim in file.claims}
    links = {}
    for link in integrity.in_order(file.links):
        source = names.get(link.source_claim) or f"{link.source_paper}/{link.basis}"
        target = names.get(link.target_claim) or f"({links[link.target_link]})"
        links[link.id] = f"{source} {link.kind} {target}"
    return sorted(links.values())


def positions(file):
    names = {claim.id: claim.text for claim in file.claims}
    return [names[p.claim] for debate in file.debates for p in debate.positions]


def lake():
    """A small debate with every kind of link. Its statuses are `LAKE_STATUSES`."""
    csl = {
        "title": "Ten summers",
        "author": [{"family": "Roy"}],
        "issued": {"date-parts": [[2021]]},
    }
    links = [
        ("found", "supports", "roy2021", "warm"),
        ("argued", "supports", "ito", "fish"),
        ("leads", "supports", "warm", "fish"),
        ("objects", "rebuts", "drift", "fish"),
        ("narrows", "qualifies", "deep", "fish"),
        ("needs", "underpins", "deep", "leads"),
        ("cuts", "undercuts", "warm", "argued"),
    ]
    texts = {"warm": "The lake is warming", "fish": "The trout will leave"}
    texts |= {"drift": "The sensors drifted", "deep": "Deep water stays cold"}
    bases = {"roy2021": "finding", "ito": "argument"}
    file = model.DebateFile(
        papers=[
            model.Paper(citekey="roy2021", csl=csl),
            model.Paper(citekey="ito", kind="essay", csl={"title": "On trout"}),
        ],
        claims=[model.Claim(id=uid, text=text) for uid, text in texts.items()],
        links=[_link(*link, bases.get(link[2])) for link in links],
        debates=[
            model.Debate(
                id="q", question="Will they go?", positions=[{"label": "Yes", "claim": "fish"}]
            )
        ],
        decisions=[model.Decision(id="d", text="Plant shade", claims=["warm", "fish"])],
    )
    file.links[0].passages = [model.Passage(quote="It rose by two degrees.", page=3)]
    file.links[0].note = "Surface only."
    return file


LAKE_STATUSES = {"warm": "supported", "fish": "tentative", "drift": "open", "deep": "open"}


def _link(uid, kind, source, target, basis, **more):
    start = {"source_paper": source, "basis": basis} if basis else {"source_claim": source}
    end = {"target_link" if Kind(kind).points_at_link else "target_claim": target}
    return model.Link(id=uid, kind=kind, **start, **end, **more)


@st.composite
def files(draw):
    """Any shape of links, with awkward text wherever a user can type."""
    text, line = draw(awkward), draw(_lines)
    csl = {"title": text, "author": [{"literal": text}]}
    papers = [
        model.Paper(citekey=key, csl={k: v for k, v in csl.items() if "\0" not in text})
        for key in "pq"
    ]
    details = dict.fromkeys(("scope", "limitations", "falsified_by", "revisit_when"), text)
    claims = [
        model.Claim(id=f"c{n}", text=f"{n}{line}", attributions=[{"user": line}], **details)
        for n in range(draw(st.integers(1, 4)))
    ]
    ids, links = [claim.id for claim in claims], {}
    for n in range(draw(st.integers(0, 10))):
        kind = draw(st.sampled_from([k for k in Kind if links or not k.points_at_link]))
        source = draw(st.sampled_from([*ids, "p", "q"]))
        targets = [link.id for link in links.values()] if kind.points_at_link else ids
        target = draw(st.sampled_from(targets))
        basis = None if source in ids else draw(st.sampled_from(["finding", "argument"]))
        quoted = [{"quote": f"a{text}", "paper": "p" if source in ids else None}]
        if source != target and (source, kind, target) not in links:
            made = _link(f"c{n}l", kind, source, target, basis, note=text, passages=quoted)
            links[source, kind, target] = made
    held = [model.Position(label=line, claim=uid) for uid in ids]
    return model.DebateFile(
        papers=papers,
        claims=claims,
        links=draw(st.permutations(list(links.values()))),
        debates=[model.Debate(id="q", question=line, description=text, positions=held)],
        decisions=[model.Decision(id="d", text=text, alternatives=text, claims=ids)],
    )
