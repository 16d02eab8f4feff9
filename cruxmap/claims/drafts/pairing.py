"""Proposing how a debate's essays meet: claims that say the same, and rival positions.

It runs again once the citations are looked up, since two claims that rest on one paper need fewer
words in common. No pair is proposed twice, and none between claims that are both accepted.
"""

from collections import defaultdict
from functools import cache
from itertools import combinations

from cruxmap.claims.drafting import matching
from cruxmap.claims.drafts import papers, storing
from cruxmap.claims.drafts.outline import Node, Outline
from cruxmap.claims.models import Draft, Suggestion
from cruxmap.claims.suggestions import methods
from cruxmap.corpus.models import Document
from cruxmap.papers.models import Paper

_Pair = tuple[Node, str, Node]


def find(outline: Outline) -> list[_Pair]:
    proposed = Suggestion.objects.filter(
        draft__debate=outline.debate, kind__in=(Suggestion.SAME, Suggestion.RIVALS)
    )
    known = {(one.kind, frozenset(outline.ends(one))) for one in proposed}
    new: dict[object, _Pair] = {}
    for first, kind, second in (*_same(outline), *_rivals(outline)):
        if (key := (kind, frozenset((first, second)))) not in known:
            new.setdefault(key, (first, kind, second))
    return list(new.values())


def store(draft: Draft, pairs: list[_Pair]) -> None:
    for first, kind, second in pairs:
        paper = (first.waiting or second.waiting)[0].paper
        storing.link(
            draft, methods.ESSAY, first.record, kind, second.record, paper=paper, score=0.5
        )


def _same(outline: Outline) -> list[_Pair]:
    placed = sorted((node for node in outline.nodes.values() if node.rows), key=lambda n: n.order)
    cited = {
        n: {b.paper for b in own} - {None} for n, own in papers.backers(outline, placed).items()
    }
    sources = {node: {quote.paper for quote in outline.quotes(node)} for node in placed}
    groups: defaultdict[tuple[bool, Paper | None], list[Node]] = defaultdict(list)
    for node in placed:
        quotes = outline.quotes(node)
        groups[node.is_position, quotes[0].paper if quotes else None].append(node)
    found = []
    for (earlier, old), (later, new) in combinations(groups.items(), 2):
        if earlier[0] != later[0] or not any(node.waiting for node in (*old, *new)):
            continue
        shared = [
            (i, j) for i, a in enumerate(new) for j, b in enumerate(old) if cited[a] & cited[b]
        ]
        for i, j, _ in matching.same([n.text for n in new], [n.text for n in old], shared):
            if (new[i].waiting or old[j].waiting) and not sources[new[i]] & sources[old[j]]:
                found.append((new[i], Suggestion.SAME, old[j]))
    return found


def _rivals(outline: Outline) -> list[_Pair]:
    @cache
    def answer(node: Node) -> str:
        essays = [q.document for q in outline.quotes(node) if q.paper.kind == Paper.Kind.ESSAY]
        document = Document.objects.filter(pk__in=essays[:1]).first()
        reading = document.reading() if document else None
        return matching.answer(outline.debate.question, node.text, reading)

    # A sub-question's positions answer another question.
    own = (r for r in outline.positions if not r.position or r.position.debate == outline.debate)
    return [
        (first, Suggestion.RIVALS, second)
        for first, second in combinations([row.node for row in own], 2)
        if (first.waiting or second.waiting) and {answer(first), answer(second)} == {"yes", "no"}
    ]
