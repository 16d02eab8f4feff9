from django.apps import AppConfig


class ClaimsConfig(AppConfig):
    name = "cruxmap.claims"

    def ready(self) -> None:
        from cruxmap.claims.services import merging
        from cruxmap.claims.services.papers import on_paper_changed
        from cruxmap.papers.signals import paper_changed, papers_merged, papers_parted

        paper_changed.connect(on_paper_changed)
        papers_merged.connect(merging.on_papers_merged)
        papers_parted.connect(merging.on_papers_parted)
