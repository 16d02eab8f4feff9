from django.apps import AppConfig


class CorpusConfig(AppConfig):
    name = "cruxmap.corpus"

    def ready(self) -> None:
        from cruxmap.corpus import receivers
        from cruxmap.papers.signals import paper_changed, papers_merged, papers_parted

        paper_changed.connect(receivers.on_paper_changed)
        papers_merged.connect(receivers.on_papers_merged)
        papers_parted.connect(receivers.on_papers_parted)
