from typing import Any

from django.apps import AppConfig


class CorpusConfig(AppConfig):
    name = "cruxmap.corpus"

    def ready(self) -> None:
        from cruxmap.papers.signals import paper_changed

        paper_changed.connect(_on_paper_changed)


def _on_paper_changed(paper: Any, fields: set[str], **_: Any) -> None:
    from cruxmap.corpus import documents
    from cruxmap.corpus.citations import storing

    if "kind" in fields and (document := documents.current(paper)):
        storing.scan(document)
