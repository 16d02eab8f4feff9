from django.apps import AppConfig


class CorpusConfig(AppConfig):
    name = "cruxmap.corpus"

    def ready(self) -> None:
        from cruxmap.corpus import merging
        from cruxmap.corpus.citations.rechecking import on_paper_changed
        from cruxmap.papers.signals import paper_changed, papers_merged, papers_parted

        paper_changed.connect(on_paper_changed)
        papers_merged.connect(merging.on_papers_merged)
        papers_parted.connect(merging.on_papers_parted)
