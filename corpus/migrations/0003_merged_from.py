import django.db.models.deletion
from django.db import migrations, models


def _merged_from() -> "models.ForeignKey[models.Model | None]":
    return models.ForeignKey(
        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="papers.paper"
    )


class Migration(migrations.Migration):
    dependencies = [("corpus", "0002_search"), ("papers", "0005_imported_and_merged_from")]

    operations = [
        migrations.AddField("document", "merged_from", _merged_from()),
        migrations.AddField("passage", "merged_from", _merged_from()),
    ]
