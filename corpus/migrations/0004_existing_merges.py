"""Work out from the merges made so far which version of a work each row came from."""

from typing import Any

from django.db import migrations


def _note_versions(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    merges, identifiers, documents, passages = (
        apps.get_model(name).objects.using(alias)
        for name in ("papers.Merge", "papers.Identifier", "corpus.Document", "corpus.Passage")
    )
    made = merges.filter(state="merged", absorbed__placeholder=False)
    # In the order of merging, so that a row which moved twice names the paper that it began in.
    for merge in made.order_by("absorbed__withdrawn_at"):
        absorbed = merge.absorbed
        works = identifiers.filter(pk__in=_moved(merge, "papers.identifier"), merged_from=None)
        is_published = works.filter(scheme__in=("arxiv", "doi", "url")).exists()
        works.update(merged_from=absorbed)
        set_aside = any("current" in move.get("old", {}) for move in merge.moves)
        if is_published or absorbed.verified or absorbed.corrected or set_aside:
            texts = list(_moved(merge, "corpus.document"))
            documents.filter(pk__in=texts, merged_from=None).update(merged_from=absorbed)
            quoted = passages.filter(merged_from=None)
            quoted.filter(document__in=texts).update(merged_from=absorbed)
            waiting = quoted.filter(pk__in=_moved(merge, "corpus.passage"), document=None)
            waiting.update(merged_from=absorbed)


def _moved(merge: Any, table: str) -> list[int]:
    moves = (move for move in merge.moves if move["table"] == table)
    return [pk for move in moves if "paper" in move.get("old", {}) for pk in move["ids"]]


class Migration(migrations.Migration):
    dependencies = [("corpus", "0003_merged_from")]

    operations = [migrations.RunPython(_note_versions, migrations.RunPython.noop)]
