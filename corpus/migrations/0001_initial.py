import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import cruxcore.history.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("papers", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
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
                ("current", models.BooleanField(default=True)),
                ("format", models.CharField(max_length=20)),
                ("file_name", models.TextField(blank=True)),
                ("file_hash", models.CharField(blank=True, db_index=True, max_length=64)),
                ("text", models.TextField(blank=True)),
                ("pages", models.JSONField(default=list)),
                ("sections", models.JSONField(default=list)),
                ("links", models.JSONField(default=list)),
                ("emphasis", models.JSONField(default=list)),
                ("keys", models.JSONField(default=list)),
                ("bibliography", models.JSONField(default=dict)),
                ("notice", models.TextField(blank=True)),
                (
                    "paper",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="documents",
                        to="papers.paper",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Citation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("form", models.CharField(default="reference", max_length=12)),
                ("start", models.PositiveIntegerField(default=0)),
                ("end", models.PositiveIntegerField(default=0)),
                ("page", models.PositiveIntegerField(null=True)),
                ("text", models.TextField(blank=True)),
                ("sentence", models.TextField(blank=True)),
                ("written", models.JSONField(default=dict)),
                ("doubtful", models.BooleanField(default=False)),
                ("listed", models.BooleanField(default=False)),
                ("arxiv_id", models.CharField(blank=True, db_index=True, max_length=40)),
                ("doi", models.CharField(blank=True, db_index=True, max_length=600)),
                ("title_key", models.CharField(blank=True, db_index=True, max_length=300)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("resolved", "Resolved"),
                            ("unverified", "Unverified"),
                            ("ambiguous", "Ambiguous"),
                            ("unresolved", "Unresolved"),
                            ("pending", "Pending"),
                        ],
                        db_index=True,
                        default="pending",
                        max_length=12,
                    ),
                ),
                ("candidates", models.JSONField(default=list)),
                ("findings", models.JSONField(default=list)),
                ("settled_by", models.TextField(blank=True)),
                ("dismissed", models.BooleanField(default=False)),
                ("requested", models.BooleanField(default=False)),
                (
                    "citing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="citations",
                        to="papers.paper",
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mentions",
                        to="corpus.citation",
                    ),
                ),
                (
                    "paper",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="cited_at",
                        to="papers.paper",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="citations",
                        to="corpus.document",
                    ),
                ),
            ],
            options={
                "ordering": ["citing_id", "start", "id"],
            },
        ),
        migrations.CreateModel(
            name="Passage",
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
                            ("exact", "Exact"),
                            ("review", "Review"),
                            ("orphaned", "Orphaned"),
                            ("waiting", "Waiting"),
                        ],
                        default="exact",
                        max_length=10,
                    ),
                ),
                ("start", models.PositiveIntegerField(null=True)),
                ("end", models.PositiveIntegerField(null=True)),
                ("page", models.PositiveIntegerField(null=True)),
                ("quote", models.TextField(blank=True)),
                ("prefix", models.TextField(blank=True)),
                ("suffix", models.TextField(blank=True)),
                ("fingerprint", models.CharField(max_length=40)),
                ("highlighted", models.BooleanField(default=False)),
                ("comment", models.TextField(blank=True)),
                (
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="passages",
                        to="corpus.document",
                    ),
                ),
                (
                    "paper",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="passages",
                        to="papers.paper",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("batch", models.UUIDField(db_index=True)),
                ("added_by", models.TextField()),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("name", models.TextField()),
                ("file_hash", models.CharField(blank=True, max_length=64)),
                ("url", models.TextField(blank=True)),
                ("companions", models.JSONField(default=dict)),
                ("library_only", models.BooleanField(default=False)),
                (
                    "kind",
                    models.CharField(
                        blank=True,
                        choices=[("research", "Research"), ("essay", "Essay")],
                        max_length=10,
                    ),
                ),
                ("already_there", models.BooleanField(default=False)),
                ("look_up", models.BooleanField(default=False)),
                ("entries", models.PositiveIntegerField(null=True)),
                ("new_entries", models.PositiveIntegerField(default=0)),
                ("problems", models.JSONField(default=list)),
                ("notice", models.TextField(blank=True)),
                ("error", models.TextField(blank=True)),
                (
                    "paper",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sources",
                        to="papers.paper",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                condition=models.Q(("current", True)), fields=("paper",), name="one_text"
            ),
        ),
    ]
