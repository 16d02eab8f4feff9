import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("papers", "0004_private")]

    operations = [
        migrations.AddField("paper", "imported", models.JSONField(null=True)),
        migrations.AddField(
            "identifier",
            "merged_from",
            models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="papers.paper",
            ),
        ),
    ]
