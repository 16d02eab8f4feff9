from typing import Any, Self

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from claims.reasoning.graph import Arrow, Basis, Kind, Status
from corpus.models import Document, Passage, Source
from cruxcore.history.models import TrackedModel, TrackedQuerySet
from cruxcore.text import normalize
from papers.models import Paper


def _standing_rows(name: str) -> models.Index:
    """A list counts and turns its pages through this, without reading the rows."""
    return models.Index(fields=["id"], condition=Q(withdrawn_at=None), name=f"standing_{name}")


def _exactly_one(first: str, second: str) -> Q:
    one, other = f"{first}__isnull", f"{second}__isnull"
    return Q((one, True), (other, False)) | Q((one, False), (other, True))


class Definition(TrackedModel):
    """One sense of a term, and its source."""

    term = models.TextField()
    sense = models.TextField()
    source = models.ForeignKey(Paper, models.PROTECT, null=True, related_name="definitions")
    passage = models.ForeignKey(Passage, models.PROTECT, null=True, related_name="definitions")

    objects = TrackedQuerySet["Definition"].as_manager()

    class Meta:
        ordering = ["term", "id"]

    def __str__(self) -> str:
        return f"{self.term}: {self.sense}"


class Claim(TrackedModel):
    """One sentence that can be argued for and against."""

    derived = ("status", "live", "firm", "search_text")

    text = models.TextField()
    scope = models.TextField(blank=True)
    limitations = models.TextField(blank=True)
    falsified_by = models.TextField(blank=True)
    revisit_when = models.TextField(blank=True)
    definitions = models.ManyToManyField(Definition, related_name="claims", blank=True)
    # The debate in which it was made, if any. It can still serve others.
    debate = models.ForeignKey("Debate", models.PROTECT, null=True, related_name="claims")
    # The source from whose words a method proposed it. A private one makes the claim private.
    drafted_from = models.ForeignKey(Paper, models.PROTECT, null=True, related_name="+")
    # A merged claim is also withdrawn. `moves` holds what the merge changed, to undo it.
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="merged")
    moves = models.JSONField(default=list)

    # Kept up to date by status_updates.py.
    status = models.CharField(
        max_length=10, choices=[(s.value, s.value) for s in Status], default=Status.OPEN.value
    )
    live = models.BooleanField(default=False)
    firm = models.BooleanField(default=False)
    search_text = models.TextField(blank=True)

    objects = TrackedQuerySet["Claim"].as_manager()

    class Meta:
        ordering = ["id"]
        indexes = [_standing_rows("claims")]

    def __str__(self) -> str:
        return self.text

    def save(self, **options: Any) -> None:
        self.search_text = f" {' '.join(normalize.words(self.text))} "
        super().save(**options)


class Debate(TrackedModel):
    """A question. A large one opens into smaller ones."""

    slug = models.SlugField(max_length=100, unique=True)
    question = models.TextField()
    description = models.TextField(blank=True)
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="children")
    # Where the debate came from and how far to trust it, such as "Model-labelled".
    note = models.TextField(blank=True)
    # Whether an admin has published it. What visitors read is its `Publication`.
    public = models.BooleanField(default=False)

    objects = TrackedQuerySet["Debate"].as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.question


class Publication(models.Model):
    """A public debate as it stood when an admin last published it: see pages/publishing/."""

    debate = models.OneToOneField(Debate, models.PROTECT, related_name="publication")
    # As it was worded then.
    question = models.TextField()
    published_at = models.DateTimeField(default=timezone.now)
    published_by = models.TextField()
    includes_private = models.BooleanField(default=False)
    # What it holds, to tell what is new since: {kind: {id: [its words, its digest], ...}, ...}.
    contents = models.JSONField(default=dict)
    # The debate and its sub-questions, and the claims, as they were published.
    debates = models.ManyToManyField(Debate, related_name="published_in")
    claims = models.ManyToManyField(Claim, related_name="published_in")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.question


class PublishedPage(models.Model):
    """One file of a publication. In the database, so that it goes in the transaction of a purge."""

    publication = models.ForeignKey(Publication, models.CASCADE, related_name="pages")
    # The sub-question that it is a page of, or else the publication's own debate.
    debate = models.ForeignKey(Debate, models.PROTECT, related_name="+")
    address = models.TextField(db_index=True)
    content_type = models.CharField(max_length=100)
    # Compressed with zlib.
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.address


class Position(TrackedModel):
    """A claim put forward as an answer in a debate."""

    debate = models.ForeignKey(Debate, models.PROTECT, related_name="positions")
    claim = models.ForeignKey(Claim, models.PROTECT, related_name="positions")
    label = models.TextField()

    objects = TrackedQuerySet["Position"].as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["debate", "claim"], condition=Q(withdrawn_at=None), name="one_position"
            )
        ]

    def __str__(self) -> str:
        return self.label


class LinkQuerySet(TrackedQuerySet["Link"]):
    def counting(self) -> Self:
        return self.filter(in_force=True)

    def arrows(self) -> list[Arrow]:
        return list(map(Arrow._make, self.order_by("id").values_list(*Arrow._fields)))

    def with_ends(self) -> Self:
        """With all that is needed to put each link into words."""
        ends = ("source_paper", "source_claim", "target_claim")
        return self.select_related(*ends, *(f"target_link__{end}" for end in ends))


class Link(TrackedModel):
    """What a paper or a claim does to a claim, or to another link."""

    derived = ("in_force", "live", "firm", "defeated")

    kind = models.CharField(max_length=10, choices=[(k.value, k.value) for k in Kind])
    source_paper = models.ForeignKey(Paper, models.PROTECT, null=True, related_name="links")
    source_claim = models.ForeignKey(Claim, models.PROTECT, null=True, related_name="links_out")
    target_claim = models.ForeignKey(Claim, models.PROTECT, null=True, related_name="links_in")
    target_link = models.ForeignKey("self", models.PROTECT, null=True, related_name="links_in")
    basis = models.CharField(max_length=10, choices=[(b.value, b.value) for b in Basis], blank=True)
    # What a reader makes of the evidence, kept apart from what the passages say.
    note = models.TextField(blank=True)
    passages = models.ManyToManyField(Passage, related_name="links", blank=True)
    # The debate in which it was made, if any.
    debate = models.ForeignKey(Debate, models.PROTECT, null=True, related_name="links")

    # Kept up to date by status_updates.py. A link is in force unless it or one of its claims is
    # withdrawn, or its paper is withdrawn or retracted. It is defeated when firmly undercut.
    in_force = models.BooleanField(default=True)
    live = models.BooleanField(default=False)
    firm = models.BooleanField(default=False)
    defeated = models.BooleanField(default=False)

    objects = LinkQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        indexes = [_standing_rows("links")]
        constraints = [
            models.CheckConstraint(
                condition=_exactly_one("source_paper", "source_claim"), name="link_has_one_source"
            ),
            models.CheckConstraint(
                condition=_exactly_one("target_claim", "target_link"), name="link_has_one_target"
            ),
            models.CheckConstraint(
                condition=~Q(source_claim=F("target_claim")), name="link_is_not_to_itself"
            ),
            # One constraint for each shape, as SQLite takes any two nulls to differ.
            *(
                models.UniqueConstraint(
                    fields=[source, "kind", target],
                    condition=Q(withdrawn_at=None),
                    name=f"one_link_{source}_{target}",
                )
                for source in ("source_paper", "source_claim")
                for target in ("target_claim", "target_link")
            ),
        ]

    def __str__(self) -> str:
        return f"{self.source} {self.kind} {self.target}"

    @property
    def source(self) -> Paper | Claim:
        source = self.source_paper or self.source_claim
        assert source
        return source

    @property
    def target(self) -> "Claim | Link":
        target = self.target_claim or self.target_link
        assert target
        return target


class Attribution(TrackedModel):
    """Who asserts or concedes a claim or a link, and where. It is no evidence for either."""

    class Stance(models.TextChoices):
        ASSERTS = "asserts"
        CONCEDES = "concedes"

    claim = models.ForeignKey(Claim, models.PROTECT, null=True, related_name="attributions")
    link = models.ForeignKey(Link, models.PROTECT, null=True, related_name="attributions")
    paper = models.ForeignKey(Paper, models.PROTECT, null=True, related_name="attributions")
    # A person's name, when it is not a paper that speaks. It outlives their account.
    user = models.TextField(blank=True)
    stance = models.CharField(max_length=10, choices=Stance, default=Stance.ASSERTS)
    passage = models.ForeignKey(Passage, models.PROTECT, null=True, related_name="attributions")

    objects = TrackedQuerySet["Attribution"].as_manager()

    class Meta:
        ordering = ["id"]
        indexes = [_standing_rows("attributions")]
        constraints = [
            models.CheckConstraint(
                condition=_exactly_one("claim", "link"), name="attribution_has_one_subject"
            )
        ]

    def __str__(self) -> str:
        return f"{self.paper or self.user} {self.stance} {self.claim or self.link}"


class Decision(TrackedModel):
    """Something a person concluded or did, and the claims that it depends on."""

    text = models.TextField()
    alternatives = models.TextField(blank=True)
    revisit_when = models.TextField(blank=True)
    claims = models.ManyToManyField(Claim, related_name="decisions", blank=True)
    # Set when one of those claims is demoted; cleared by the person who has looked again.
    needs_review = models.BooleanField(default=False)

    objects = TrackedQuerySet["Decision"].as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


class Draft(models.Model):
    """What one method proposes for a debate's map, and the sources it was given: see drafting/."""

    debate = models.ForeignKey(Debate, models.PROTECT, related_name="drafts")
    method = models.CharField(max_length=100)
    sources = models.ManyToManyField(Source, related_name="drafts")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["debate", "method"], name="one_draft")]

    def __str__(self) -> str:
        return f"Draft of {self.debate} by {self.method}"


_STATEMENT = Q(kind__in=("claim", "position"))
_SOURCES = ("source_paper", "source_claim", "source_suggestion")
_TARGETS = ("target_claim", "target_suggestion")


def _all_null(names: tuple[str, ...]) -> Q:
    return Q(*((f"{name}__isnull", True) for name in names))


class Suggestion(models.Model):
    """A claim or a link that a method proposes. It counts for nothing: see suggestions/."""

    CLAIM = "claim"
    # Only in a draft: a claim that answers the debate's question, two claims that say the same,
    # and two positions that rebut each other.
    POSITION, SAME, RIVALS = DRAFT_KINDS = ("position", "same", "rivals")

    class State(models.TextChoices):
        WAITING = "waiting"
        ACCEPTED = "accepted"
        REJECTED = "rejected"

    class Speaker(models.TextChoices):
        AUTHOR = "author"
        # A work that the author cites and relies on.
        CITED = "cited"
        # Somebody whose view the author only reports.
        OTHER = "other"

    # With no draft, it waits in the library's queue.
    draft = models.ForeignKey(Draft, models.PROTECT, null=True, related_name="suggestions")
    # One of the above, or the kind of link. `offered_as` is what it was before any flip.
    kind = models.CharField(max_length=10)
    offered_as = models.CharField(max_length=10)
    method = models.CharField(max_length=100)
    score = models.FloatField()
    confident = models.BooleanField(default=False)
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    # Where it comes from. A quote with no document is from the record's abstract.
    paper = models.ForeignKey(Paper, models.PROTECT, null=True, related_name="suggestions")
    document = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    start = models.PositiveIntegerField(default=0)
    page = models.PositiveIntegerField(null=True)
    quote = models.TextField(blank=True)
    fingerprint = models.CharField(max_length=40, blank=True, db_index=True)

    # For a claim.
    text = models.TextField(blank=True)
    speaker = models.CharField(max_length=10, choices=Speaker, blank=True)
    concedes = models.BooleanField(default=False)
    cites = models.ForeignKey(Paper, models.PROTECT, null=True, related_name="+")
    # Where the citations given for it start in `document`. Places and not papers, since a claim
    # is drafted before its citations are looked up, and a person can correct one afterwards.
    citations = models.JSONField(default=list)

    # For a position. The alternatives are other offers for it: [{"text", "quote", "start"}, ...].
    label = models.TextField(blank=True)
    alternatives = models.JSONField(default=list)

    # For a link. An end that is a suggested claim also names the claim, once it is accepted.
    source_paper = models.ForeignKey(Paper, models.PROTECT, null=True, related_name="+")
    source_claim = models.ForeignKey(Claim, models.PROTECT, null=True, related_name="+")
    source_suggestion = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    target_claim = models.ForeignKey(Claim, models.PROTECT, null=True, related_name="suggestions")
    target_suggestion = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")

    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    decided_by = models.TextField(blank=True)
    decided_at = models.DateTimeField(null=True)
    # What accepting it led to, and the batch of the history that holds those changes.
    claim = models.ForeignKey(Claim, models.PROTECT, null=True, related_name="+")
    link = models.ForeignKey(Link, models.PROTECT, null=True, related_name="+")
    batch = models.UUIDField(null=True)
    # In a draft: a person has worked on it, and did not only accept everything.
    read = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=~_STATEMENT | Q(paper__isnull=False) & _all_null(_SOURCES + _TARGETS),
                name="suggested_claim_has_a_paper",
            ),
            models.CheckConstraint(
                condition=_STATEMENT | ~_all_null(_SOURCES) & ~_all_null(_TARGETS) & Q(text=""),
                name="suggested_link_has_ends",
            ),
            models.CheckConstraint(
                condition=Q(draft__isnull=False) | ~Q(kind__in=("position", "same", "rivals")),
                name="suggested_position_has_a_draft",
            ),
        ]

    def __str__(self) -> str:
        return self.text or f"{self.source} {self.kind} {self.target}"

    @property
    def is_claim(self) -> bool:
        return self.kind in (self.CLAIM, self.POSITION)

    @property
    def end(self) -> int:
        return self.start + len(self.quote)

    @property
    def source(self) -> "Paper | Claim | Suggestion | None":
        return self.source_paper or self.source_claim or self.source_suggestion

    @property
    def target(self) -> "Claim | Suggestion | None":
        return self.target_claim or self.target_suggestion


class Action(models.Model):
    """One thing that a person did, as Undo offers it: see services/undo/."""

    # The batch of the history that holds its changes to records.
    batch = models.UUIDField(unique=True)
    actor = models.TextField()
    debate = models.ForeignKey(Debate, models.PROTECT, null=True, related_name="actions")
    # It completes "Undo", as in "dropping “Owls hunt by ear.”".
    label = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.label


class SuggestionChange(models.Model):
    """What an action did to a suggestion, which has no events in the history."""

    action = models.ForeignKey(Action, models.CASCADE, related_name="changes")
    suggestion = models.ForeignKey(Suggestion, models.CASCADE, related_name="changes")
    # The fields that changed. `before` is null if the action made the suggestion.
    before = models.JSONField(encoder=DjangoJSONEncoder, null=True)
    after = models.JSONField(encoder=DjangoJSONEncoder)

    def __str__(self) -> str:
        return f"{self.action}: {self.suggestion}"
