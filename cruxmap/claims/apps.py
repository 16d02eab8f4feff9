from django.apps import AppConfig
from django.db.models.signals import post_save


class ClaimsConfig(AppConfig):
    name = "cruxmap.claims"

    def ready(self) -> None:
        from cruxmap.claims import unflagging
        from cruxmap.claims.drafts import cited_papers, tasks
        from cruxmap.claims.search import upkeep
        from cruxmap.claims.services import merging, publications
        from cruxmap.claims.services.papers import on_paper_changed
        from cruxmap.claims.suggestions import new_papers
        from cruxmap.corpus.signals import citations_changed, text_stored
        from cruxmap.papers.signals import paper_changed, papers_merged, papers_parted

        post_save.connect(upkeep.on_claim_saved, self.get_model("Claim"))
        post_save.connect(unflagging.on_action_saved, self.get_model("Action"))
        paper_changed.connect(on_paper_changed)
        paper_changed.connect(publications.on_paper_changed)
        paper_changed.connect(new_papers.on_paper_changed)
        text_stored.connect(new_papers.on_text_stored)
        paper_changed.connect(tasks.on_paper_changed)
        text_stored.connect(tasks.on_text_stored)
        citations_changed.connect(cited_papers.on_citations_changed)
        citations_changed.connect(tasks.on_citations_changed)
        papers_merged.connect(merging.on_papers_merged)
        papers_parted.connect(merging.on_papers_parted)
