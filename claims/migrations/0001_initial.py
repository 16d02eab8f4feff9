import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import cruxcore.history.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        ("papers", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Claim",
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
                ("text", models.TextField()),
                ("scope", models.TextField(blank=True)),
                ("limitations", models.TextField(blank=True)),
                ("falsified_by", models.TextField(blank=True)),
                ("revisit_when", models.TextField(blank=True)),
                ("moves", models.JSONField(default=list)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("supported", "supported"),
                            ("tentative", "tentative"),
                            ("contested", "contested"),
                            ("opposed", "opposed"),
                            ("open", "open"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("live", models.BooleanField(default=False)),
                ("firm", models.BooleanField(default=False)),
                ("search_text", models.TextField(blank=True)),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="merged",
                        to="claims.claim",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Debate",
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
                ("slug", models.SlugField(max_length=100, unique=True)),
                ("question", models.TextField()),
                ("description", models.TextField(blank=True)),
                ("note", models.TextField(blank=True)),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="children",
                        to="claims.debate",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Decision",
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
                ("text", models.TextField()),
                ("alternatives", models.TextField(blank=True)),
                ("revisit_when", models.TextField(blank=True)),
                ("needs_review", models.BooleanField(default=False)),
                (
                    "claims",
                    models.ManyToManyField(blank=True, related_name="decisions", to="claims.claim"),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Definition",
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
                ("term", models.TextField()),
                ("sense", models.TextField()),
                (
                    "passage",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="definitions",
                        to="corpus.passage",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="definitions",
                        to="papers.paper",
                    ),
                ),
            ],
            options={
                "ordering": ["term", "id"],
            },
        ),
        migrations.AddField(
            model_name="claim",
            name="definitions",
            field=models.ManyToManyField(blank=True, related_name="claims", to="claims.definition"),
        ),
        migrations.CreateModel(
            name="Link",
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
                    "kind",
                    models.CharField(
                        choices=[
                            ("supports", "supports"),
                            ("rebuts", "rebuts"),
                            ("qualifies", "qualifies"),
                            ("undercuts", "undercuts"),
                            ("underpins", "underpins"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "basis",
                    models.CharField(
                        blank=True,
                        choices=[("finding", "finding"), ("argument", "argument")],
                        max_length=10,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("in_force", models.BooleanField(default=True)),
                ("live", models.BooleanField(default=False)),
                ("firm", models.BooleanField(default=False)),
                ("defeated", models.BooleanField(default=False)),
                (
                    "passages",
                    models.ManyToManyField(blank=True, related_name="links", to="corpus.passage"),
                ),
                (
                    "source_claim",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="links_out",
                        to="claims.claim",
                    ),
                ),
                (
                    "source_paper",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="links",
                        to="papers.paper",
                    ),
                ),
                (
                    "target_claim",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="links_in",
                        to="claims.claim",
                    ),
                ),
                (
                    "target_link",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="links_in",
                        to="claims.link",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Attribution",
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
                ("user", models.TextField(blank=True)),
                (
                    "stance",
                    models.CharField(
                        choices=[("asserts", "Asserts"), ("concedes", "Concedes")],
                        default="asserts",
                        max_length=10,
                    ),
                ),
                (
                    "paper",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="attributions",
                        to="papers.paper",
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="attributions",
                        to="corpus.passage",
                    ),
                ),
                (
                    "claim",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="attributions",
                        to="claims.claim",
                    ),
                ),
                (
                    "link",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="attributions",
                        to="claims.link",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Position",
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
                ("label", models.TextField()),
                (
                    "claim",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="positions",
                        to="claims.claim",
                    ),
                ),
                (
                    "debate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="positions",
                        to="claims.debate",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("source_paper__isnull", True), ("source_claim__isnull", False)),
                    models.Q(("source_paper__isnull", False), ("source_claim__isnull", True)),
                    _connector="OR",
                ),
                name="link_has_one_source",
            ),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("target_claim__isnull", True), ("target_link__isnull", False)),
                    models.Q(("target_claim__isnull", False), ("target_link__isnull", True)),
                    _connector="OR",
                ),
                name="link_has_one_target",
            ),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.CheckConstraint(
                condition=models.Q(("source_claim", models.F("target_claim")), _negated=True),
                name="link_is_not_to_itself",
            ),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.UniqueConstraint(
                condition=models.Q(("withdrawn_at", None)),
                fields=("source_paper", "kind", "target_claim"),
                name="one_link_source_paper_target_claim",
            ),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.UniqueConstraint(
                condition=models.Q(("withdrawn_at", None)),
                fields=("source_paper", "kind", "target_link"),
                name="one_link_source_paper_target_link",
            ),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.UniqueConstraint(
                condition=models.Q(("withdrawn_at", None)),
                fields=("source_claim", "kind", "target_claim"),
                name="one_link_source_claim_target_claim",
            ),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.UniqueConstraint(
                condition=models.Q(("withdrawn_at", None)),
                fields=("source_claim", "kind", "target_link"),
                name="one_link_source_claim_target_link",
            ),
        ),
        migrations.AddConstraint(
            model_name="attribution",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("claim__isnull", True), ("link__isnull", False)),
                    models.Q(("claim__isnull", False), ("link__isnull", True)),
                    _connector="OR",
                ),
                name="attribution_has_one_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="position",
            constraint=models.UniqueConstraint(
                condition=models.Q(("withdrawn_at", None)),
                fields=("debate", "claim"),
                name="one_position",
            ),
        ),
    ]
