"""Give titles back what was taken for markup, and queue the indexing of every record and text.

The old index answers until each job has run.
"""

from typing import Any

from django.conf import settings
from django.db import migrations

from cruxcore.text import normalize
from papers.catalogues import markup
from papers.titles import title_key


def _mend_titles(apps: Any, editor: Any) -> None:
    papers = apps.get_model("papers.Paper").objects.using(editor.connection.alias)
    for paper in papers.filter(csl__title__icontains="<"):
        title = markup.plain(str(paper.csl["title"]))
        if title != paper.title:
            old, new = (" ".join(["", *normalize.words(one), ""]) for one in (paper.title, title))
            words = paper.search_text.replace(old, new, 1)
            values = {"title": title, "title_key": title_key(title), "search_text": words}
            papers.filter(pk=paper.pk).update(**values)


def _queue_indexing(apps: Any, editor: Any) -> None:
    papers, documents, jobs = (
        apps.get_model(name).objects.using(editor.connection.alias)
        for name in ("papers.Paper", "corpus.Document", "jobs.Job")
    )
    if not papers.exists():
        return
    texts = documents.filter(current=True).exclude(text="").values_list("pk", "paper__title")
    labels = {"records": "Indexing the records"} | {str(pk): f"Indexing {t}" for pk, t in texts}
    jobs.filter(kind="index-text").delete()
    priority = list(settings.JOBS).index("index-text")
    jobs.bulk_create(
        jobs.model(kind="index-text", key=key, label=label, priority=priority)
        for key, label in labels.items()
    )


class Migration(migrations.Migration):
    dependencies = [("corpus", "0005_versions"), ("jobs", "0002_cancelled")]

    operations = [
        migrations.RunPython(_mend_titles, migrations.RunPython.noop),
        migrations.RunPython(_queue_indexing, migrations.RunPython.noop),
    ]
