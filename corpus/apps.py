from django.apps import AppConfig


class CorpusConfig(AppConfig):
    name = "corpus"

    def ready(self) -> None:
        from corpus import receivers
        from papers.signals import paper_changed, papers_merged, papers_parted

        paper_changed.connect(receivers.on_paper_changed)
        papers_merged.connect(receivers.on_papers_merged)
        papers_parted.connect(receivers.on_papers_parted)
