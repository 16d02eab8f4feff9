"""Proposing merges. Nothing here merges: a person decides.

Only papers that share a title, an identifier or a first author are compared (see similarity.py).
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations

from django.db.models import Q, QuerySet

from cruxcore.batches import batched
from cruxcore.history import log
from cruxcore.history.log import Actor, writing
from cruxcore.text import english, normalize
from papers import names, similarity
from papers.models import Identifier, Merge, Paper
from papers.record import ARXIV, DOI, Record, WorkId
from papers.services import library, merging

_COMPARED = Paper.objects.active().filter(placeholder=False).order_by()
# More papers than this by one first author are not all compared with each other.
_CROWD = 12
_PAIRS_AT_ONCE = 5000
# Two papers, and the reason.
_Twins = tuple[int, int, str]


def propose(actor: Actor, papers: Iterable[Paper]) -> int:
    """Propose a merge for each likely twin of these papers. Returns how many are new.

    Each call reads the whole library, so give it all the papers at once. Call it outside
    `writing()`: the comparing needs no lock.
    """
    pairs = sorted(_candidates({paper.pk for paper in papers}))
    found: list[_Twins] = []
    for batch in batched(pairs, _PAIRS_AT_ONCE):
        found += _twins(batch)
    return _store(actor, found) if found else 0


def waiting(paper: Paper | None = None) -> QuerySet[Merge]:
    """The proposals that a person has yet to decide, in all or for one paper."""
    proposals = Merge.objects.filter(
        state=Merge.State.PROPOSED, kept__withdrawn_at=None, absorbed__withdrawn_at=None
    ).prefetch_related("kept", "absorbed")
    return proposals.filter(Q(kept=paper) | Q(absorbed=paper)) if paper else proposals


def better_first(first: Paper, second: Paper) -> tuple[Paper, Paper]:
    """The one to keep, unless a person says otherwise: the checked, published, older record."""
    kept, absorbed = sorted(
        (first, second),
        key=lambda p: (p.placeholder, not p.verified, not p.csl.get("container-title"), p.pk),
    )
    return kept, absorbed


def _twins(pairs: list[tuple[int, int]]) -> Iterator[_Twins]:
    works = library.works_of({pk for pair in pairs for pk in pair})
    rows = _COMPARED.filter(pk__any=works).values_list("pk", "kind", "csl", "catalogue", "versions")
    kinds, records = {}, {}
    for pk, kind, csl, catalogue, versions in rows:
        others = tuple(WorkId(*work) for work in versions)
        kinds[pk], records[pk] = kind, Record(csl, tuple(works[pk]), catalogue, versions=others)
    for a, b in pairs:
        is_comparable = a in kinds and kinds[a] == kinds.get(b)
        if is_comparable and (reason := similarity.reason(records[a], records[b])):
            yield a, b, reason


def _candidates(changed: set[int]) -> set[tuple[int, int]]:
    blocks: dict[Hashable, set[int]] = defaultdict(set)
    if changed:
        for key, pk in _keys():
            blocks[key].add(pk)
    crowds = [
        blocks.pop(key)
        for key, block in list(blocks.items())
        if len(block) > _CROWD and block & changed and isinstance(key, tuple) and key[0] == "author"
    ]
    return _alike(crowds, changed) | {
        (min(one, other), max(one, other))
        for block in blocks.values()
        for one in block & changed
        for other in block
        if one != other
    }


def _alike(crowds: list[set[int]], changed: set[int]) -> set[tuple[int, int]]:
    """The pairs in each crowd whose titles share a word that is rare there, and much else."""
    titles = dict(_COMPARED.filter(pk__any=set().union(*crowds)).values_list("pk", "title"))
    pairs = set()
    for crowd in crowds:
        words = {pk: set(map(english.stem, normalize.words(titles.get(pk, "")))) for pk in crowd}
        users = defaultdict(list)
        for pk in sorted(crowd):
            for word in words[pk]:
                users[word].append(pk)
        pairs |= {
            (a, b)
            for sharing in users.values()
            if len(sharing) <= _CROWD
            for a, b in combinations(sharing, 2)
            if a in changed or b in changed
            if 2 * len(words[a] & words[b]) >= min(len(words[a]), len(words[b]))
        }
    return pairs


def _keys() -> Iterator[tuple[Hashable, int]]:
    columns = ("pk", "title_key", "versions", "csl__DOI", "csl__author__0")
    for pk, title, versions, doi, lead in _COMPARED.values_list(*columns):
        yield from ((WorkId(*work), pk) for work in versions)
        if title:
            yield title, pk
        if doi:
            yield WorkId(DOI, str(doi).lower()), pk
        if isinstance(lead, dict) and names.family_name(lead):
            yield (
                ("author", similarity.surname(lead), normalize.letters(lead.get("given", ""))[:1]),
                pk,
            )
    catalogued = Identifier.objects.filter(scheme__in=(ARXIV, DOI)).order_by()
    for pk, *work in catalogued.values_list("paper", "scheme", "value"):
        yield WorkId(*work), pk


@writing()
def _store(actor: Actor, found: list[_Twins]) -> int:
    survivors = merging.survivors()
    # What was set apart from a paper is also apart from the paper that has absorbed it.
    known = {
        frozenset(survivors.get(pk, pk) if state == Merge.State.APART else pk for pk in pair)
        for state, *pair in Merge.objects.values_list("state", "kept", "absorbed")
    }
    new = [row for row in found if frozenset(row[:2]) not in known]
    papers = Paper.objects.in_bulk({pk for row in new for pk in row[:2]})
    for first, second, reason in new:
        kept, absorbed = better_first(papers[first], papers[second])
        log.create(actor, Merge(kept=kept, absorbed=absorbed, reason=reason))
    return len(new)
