from bisect import bisect_right

from django.db import models
from django.db.models import Q
from django.utils import timezone

from cruxmap.history.models import Recorded, RecordedQuerySet
from cruxmap.papers.models import Paper


class Document(Recorded):
    """One immutable text of a paper. Offsets count characters of `text`: see readers/reading.py."""

    # A paper's abstract, stored as a document once somebody quotes it. It is never current.
    ABSTRACT = "abstract"

    derived = ("text", "pages", "sections", "links")

    paper = models.ForeignKey(Paper, models.PROTECT, related_name="documents")
    # The text that the reader shows. Earlier texts stay, for the passages that quote them.
    current = models.BooleanField(default=True)
    format = models.CharField(max_length=20)
    file_name = models.TextField(blank=True)
    # The file's SHA-256, which is also its name in the store: see files.py.
    file_hash = models.CharField(max_length=64, blank=True, db_index=True)
    text = models.TextField(blank=True)
    pages = models.JSONField(default=list)  # [start, ...]
    sections = models.JSONField(default=list)  # [[start, end, level], ...]
    links = models.JSONField(default=list)  # [[start, end, url], ...]
    notice = models.TextField(blank=True)

    objects = RecordedQuerySet["Document"].as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["paper"], condition=Q(current=True), name="one_text")
        ]

    def __str__(self) -> str:
        return self.file_name or self.format

    def page_at(self, offset: int) -> int | None:
        return bisect_right(self.pages, offset) or None


class Passage(Recorded):
    """A span of a document. It never moves silently: see passages.py."""

    class State(models.TextChoices):
        EXACT = "exact"
        # The paper has a newer text, in which these words are not certainly the same place.
        REVIEW = "review"
        ORPHANED = "orphaned"
        # Came with a debate file, and the library does not hold the paper's text.
        WAITING = "waiting"

    paper = models.ForeignKey(Paper, models.PROTECT, related_name="passages")
    document = models.ForeignKey(Document, models.PROTECT, null=True, related_name="passages")
    state = models.CharField(max_length=10, choices=State, default=State.EXACT)
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    page = models.PositiveIntegerField(null=True)
    # Empty while only the fingerprint is known.
    quote = models.TextField(blank=True)
    prefix = models.TextField(blank=True)
    suffix = models.TextField(blank=True)
    fingerprint = models.CharField(max_length=40)

    objects = RecordedQuerySet["Passage"].as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.quote or self.fingerprint


class Citation(models.Model):
    """A place where one paper refers to a work."""

    class State(models.TextChoices):
        RESOLVED = "resolved"
        UNVERIFIED = "unverified"
        AMBIGUOUS = "ambiguous"
        UNRESOLVED = "unresolved"
        PENDING = "pending"

    citing = models.ForeignKey(Paper, models.PROTECT, related_name="citations")
    # None when a debate file says that the paper cites the work, without saying where.
    document = models.ForeignKey(Document, models.PROTECT, null=True, related_name="citations")
    start = models.PositiveIntegerField(default=0)
    end = models.PositiveIntegerField(default=0)
    page = models.PositiveIntegerField(null=True)
    text = models.TextField(blank=True)
    sentence = models.TextField(blank=True)
    arxiv_id = models.CharField(max_length=40, blank=True)
    doi = models.TextField(blank=True)
    state = models.CharField(max_length=12, choices=State, default=State.PENDING, db_index=True)
    paper = models.ForeignKey(Paper, models.PROTECT, null=True, related_name="cited_at")
    candidates = models.JSONField(default=list)  # [{"title", "arxiv_id", "doi"}, ...]
    findings = models.JSONField(default=list)  # [{"kind", "message"}, ...]

    class Meta:
        ordering = ["citing_id", "start", "id"]

    def __str__(self) -> str:
        return self.text


class Source(models.Model):
    """One thing that a user asked to add, and what became of it."""

    batch = models.UUIDField(db_index=True)
    added_by = models.TextField()
    added_at = models.DateTimeField(default=timezone.now)
    # The file's name, or the identifier as it was typed.
    name = models.TextField()
    file_hash = models.CharField(max_length=64, blank=True)
    # What the user said it is, if they did.
    kind = models.CharField(max_length=10, choices=Paper.Kind, blank=True)
    paper = models.ForeignKey(Paper, models.PROTECT, null=True, related_name="sources")
    already_there = models.BooleanField(default=False)
    notice = models.TextField(blank=True)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name
