"""Mark the private drafts that a library has already, and the claims that were drafted from texts.

A draft stays private though its citations were allowed out, or it was merged into another paper.
"""

from typing import Any

from django.db import migrations


def mark_private_drafts(apps: Any, _: Any) -> None:
    papers = apps.get_model("papers", "Paper").objects
    events = apps.get_model("history", "Event").objects
    sources = apps.get_model("corpus", "Source").objects
    ever = events.filter(object_type="paper", snapshot__library_only=True)
    ids = {
        *papers.filter(library_only=True).values_list("pk", flat=True),
        *ever.values_list("object_id", flat=True),
        *sources.filter(library_only=True, paper__isnull=False).values_list("paper", flat=True),
    }
    merged_into = dict(papers.exclude(merged_into=None).values_list("pk", "merged_into"))
    for pk in ids:
        while pk:
            papers.filter(pk=pk).update(private=True)
            pk = merged_into.get(pk)


def mark_drafted_claims(apps: Any, _: Any) -> None:
    claims = apps.get_model("claims", "Claim").objects
    made = apps.get_model("history", "Event").objects.filter(object_type="claim", action="created")
    accepted = apps.get_model("claims", "Suggestion").objects.filter(kind="claim", state="accepted")
    for batch, paper in accepted.exclude(batch=None).values_list("batch", "paper"):
        claims.filter(pk__in=made.filter(batch=batch).values("object_id")).update(
            drafted_from=paper
        )


class Migration(migrations.Migration):
    dependencies = [
        ("claims", "0006_publications"),
        ("history", "0001_initial"),
        ("papers", "0004_private"),
    ]

    operations = [
        migrations.RunPython(mark_private_drafts, migrations.RunPython.noop),
        migrations.RunPython(mark_drafted_claims, migrations.RunPython.noop),
    ]
