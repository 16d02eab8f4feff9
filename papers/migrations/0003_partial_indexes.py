from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("papers", "0002_watching"),
    ]

    operations = [
        migrations.AlterField(
            model_name="paper",
            name="is_news",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="paper",
            name="wants_record",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                condition=models.Q(("withdrawn_at", None)),
                fields=["citekey", "id"],
                name="listed_papers",
            ),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                condition=models.Q(("wants_record", True)),
                fields=["citekey"],
                name="papers_wanting",
            ),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                condition=models.Q(("is_news", True)), fields=["citekey"], name="papers_in_news"
            ),
        ),
    ]
