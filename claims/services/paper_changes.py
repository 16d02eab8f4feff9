"""What a change to a paper does to the links from it."""

from typing import Any

from claims.models import Link
from claims.reasoning.graph import Basis
from claims.services import links, status_updates
from cruxcore.history.log import Actor
from papers.models import Paper


def on_paper_changed(actor: Actor, paper: Paper, fields: set[str], **_: Any) -> None:
    if fields & {"retracted", "withdrawn_at"}:
        status_updates.refresh(actor, Link.objects.filter(source_paper=paper))
    if "kind" in fields and paper.kind == Paper.Kind.ESSAY:
        # They were findings only because the paper was taken for research.
        for link in paper.links.filter(basis=Basis.FINDING):
            links.edit(actor, link, basis=Basis.ARGUMENT.value)
