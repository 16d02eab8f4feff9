"""What a change to a paper does to the links from it."""

from typing import Any

from cruxmap.claims import standing
from cruxmap.claims.models import Link
from cruxmap.claims.reasoning.graph import Basis
from cruxmap.claims.services import links
from cruxmap.history.log import Actor
from cruxmap.papers.models import Paper


def on_paper_changed(actor: Actor, paper: Paper, fields: set[str], **_: Any) -> None:
    if fields & {"retracted", "withdrawn_at"}:
        standing.refresh(actor, Link.objects.filter(source_paper=paper))
    if "kind" in fields and paper.kind == Paper.Kind.ESSAY:
        # They were findings only because the paper was taken for research.
        for link in paper.links.filter(basis=Basis.FINDING):
            links.edit(actor, link, basis=Basis.ARGUMENT.value)
