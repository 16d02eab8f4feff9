import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.db import migrations, models

import cruxcore.history.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("question", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("records", models.JSONField()),
                ("answered_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Pace",
            fields=[
                ("service", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("free_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("resting_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("refusals", models.PositiveIntegerField(default=0)),
                ("reason", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Paper",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "uid",
                    models.CharField(
                        default=cruxcore.history.models.new_uid, max_length=100, unique=True
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("withdrawn_at", models.DateTimeField(blank=True, null=True)),
                ("version", models.PositiveIntegerField(default=1)),
                ("citekey", models.CharField(max_length=200, unique=True)),
                ("placeholder", models.BooleanField(default=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("research", "Research"), ("essay", "Essay")],
                        default="research",
                        max_length=10,
                    ),
                ),
                ("csl", models.JSONField(default=dict)),
                ("corrected", models.JSONField(default=list)),
                ("tags", models.JSONField(default=list)),
                ("catalogue", models.CharField(blank=True, max_length=20)),
                ("verified", models.BooleanField(default=False)),
                ("retracted", models.BooleanField(default=False)),
                ("versions", models.JSONField(default=list)),
                ("library_only", models.BooleanField(null=True)),
                ("wants_record", models.BooleanField(db_index=True, default=False)),
                ("is_news", models.BooleanField(db_index=True, default=False)),
                (
                    "full_text",
                    models.CharField(
                        choices=[
                            ("none", "Not fetched"),
                            ("pending", "On its way"),
                            ("stored", "Stored"),
                            ("missing", "No PDF is available"),
                            ("unreadable", "The PDF has no readable text"),
                        ],
                        default="none",
                        max_length=10,
                    ),
                ),
                ("title", models.TextField(blank=True)),
                ("title_key", models.CharField(blank=True, db_index=True, max_length=300)),
                ("year", models.IntegerField(db_index=True, null=True)),
                ("search_text", models.TextField(blank=True)),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="merged",
                        to="papers.paper",
                    ),
                ),
            ],
            options={
                "ordering": ["citekey"],
            },
        ),
        migrations.CreateModel(
            name="Merge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "uid",
                    models.CharField(
                        default=cruxcore.history.models.new_uid, max_length=100, unique=True
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("withdrawn_at", models.DateTimeField(blank=True, null=True)),
                ("version", models.PositiveIntegerField(default=1)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("proposed", "Proposed"),
                            ("merged", "Merged"),
                            ("apart", "Apart"),
                        ],
                        default="proposed",
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("moves", models.JSONField(default=list)),
                (
                    "absorbed",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="merges_absorbed",
                        to="papers.paper",
                    ),
                ),
                (
                    "kept",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="merges_kept",
                        to="papers.paper",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Identifier",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("scheme", models.CharField(max_length=20)),
                ("value", models.CharField(max_length=600)),
                (
                    "paper",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="identifiers",
                        to="papers.paper",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="paper",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("citekey"), name="citekey_ignoring_case"
            ),
        ),
        migrations.AddConstraint(
            model_name="identifier",
            constraint=models.UniqueConstraint(fields=("scheme", "value"), name="one_work_per_id"),
        ),
    ]
