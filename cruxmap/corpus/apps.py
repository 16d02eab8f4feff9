from django.apps import AppConfig


class CorpusConfig(AppConfig):
    name = "cruxmap.corpus"

    def ready(self) -> None:
        from cruxmap.corpus import merging, private_drafts
        from cruxmap.corpus.citations.rechecking import on_paper_changed
        from cruxmap.corpus.search import indexing
        from cruxmap.corpus.signals import text_stored
        from cruxmap.papers.signals import paper_changed, papers_merged, papers_parted

        paper_changed.connect(on_paper_changed)
        paper_changed.connect(private_drafts.on_paper_changed)
        papers_merged.connect(merging.on_papers_merged)
        papers_parted.connect(merging.on_papers_parted)
        # After the merging above, which moves the texts that the chunks follow.
        papers_merged.connect(indexing.on_papers_merged)
        papers_parted.connect(indexing.on_papers_parted)
        paper_changed.connect(indexing.on_paper_changed)
        text_stored.connect(indexing.on_text_stored)
