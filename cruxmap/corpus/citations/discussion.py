"""Which entries of an essay's reference list its text never takes up."""

from cruxmap.corpus.citations import candidate
from cruxmap.corpus.citations.judging.audit import NEVER_DISCUSSED
from cruxmap.corpus.models import Citation
from cruxmap.history.log import writing
from cruxmap.papers.models import Paper


@writing()
def check(essay: Paper) -> None:
    if essay.kind != Paper.Kind.ESSAY:
        return
    citations = list(Citation.objects.shown().filter(citing=essay).select_related("paper"))
    in_text = [citation for citation in citations if not citation.listed]
    entries = {citation.entry_id for citation in in_text}
    citekeys = {c.paper.citekey for c in in_text if c.paper}
    # A study that is only described gets the benefit of the doubt.
    citekeys |= {likeliest.citekey for c in in_text for likeliest in candidate.of(c)[:1]}
    # A bare reading list, or an essay whose citations are still pending, gives no grounds.
    grounds = bool(in_text) and all(c.state != Citation.State.PENDING for c in citations)
    for entry in (citation for citation in citations if citation.listed):
        discussed = entry.pk in entries or (entry.paper and entry.paper.citekey in citekeys)
        findings = [f for f in entry.findings if f["kind"] != NEVER_DISCUSSED.kind]
        findings += [NEVER_DISCUSSED._asdict()] if grounds and not discussed else []
        if findings != entry.findings:
            Citation.objects.filter(pk=entry.pk).update(findings=findings)
