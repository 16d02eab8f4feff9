from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    """A member of the library."""

    class Role(models.TextChoices):
        VIEWER = "viewer"
        EDITOR = "editor"
        ADMIN = "admin"

    role = models.CharField(max_length=10, choices=Role, default=Role.VIEWER)
    # The history is never rewritten, so it knows a renamed member by both names.
    former_name = models.CharField(max_length=150, blank=True, default="")

    def has_role(self, role: "User.Role") -> bool:
        """Each role includes those before it."""
        return User.Role.values.index(self.role) >= User.Role.values.index(role)

    @property
    def is_admin(self) -> bool:
        return self.role == User.Role.ADMIN

    @property
    def can_edit(self) -> bool:
        return self.role != User.Role.VIEWER


class Token(models.Model):
    """A secret that stands for a user. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.TextField()
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    read_only = models.BooleanField(default=False)
    # A server's sign-in link, which is in its log. It starts one session, and is no API token.
    single_use = models.BooleanField(default=False)
    last_used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class Invitation(models.Model):
    """A link with which one person joins, or with which `member` sets a new password.

    Only its hash is kept, and using or revoking it deletes it.
    """

    digest = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=10, choices=User.Role)
    member = models.ForeignKey(User, models.CASCADE, null=True, related_name="resets")
    note = models.TextField(blank=True)
    created_by = models.ForeignKey(User, models.CASCADE, related_name="invitations")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation {self.pk}"


class Attempt(models.Model):
    """A try at signing in, kept for as long as the throttle needs it."""

    # A hash of the name, since people type passwords there by mistake. Empty for a token.
    account = models.CharField(max_length=64, db_index=True)
    address = models.CharField(max_length=64, db_index=True)
    succeeded = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"{self.address} at {self.at}"
