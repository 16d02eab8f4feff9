from django.apps import AppConfig


class ClaimsConfig(AppConfig):
    name = "cruxmap.claims"

    def ready(self) -> None:
        from cruxmap.claims.services.papers import on_paper_changed
        from cruxmap.papers.signals import paper_changed

        paper_changed.connect(on_paper_changed)
