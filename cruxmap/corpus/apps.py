from typing import Any

from django.apps import AppConfig


class CorpusConfig(AppConfig):
    name = "cruxmap.corpus"

    def ready(self) -> None:
        from cruxmap.corpus.citations.rechecking import on_paper_changed
        from cruxmap.papers.signals import paper_changed

        paper_changed.connect(on_paper_changed)


def _on_papers_merged(**sent: Any) -> None:
    from cruxmap.corpus import merging

    merging.on_papers_merged(**sent)


def _on_papers_parted(**sent: Any) -> None:
    from cruxmap.corpus import merging

    merging.on_papers_parted(**sent)
