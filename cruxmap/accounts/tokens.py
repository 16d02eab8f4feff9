"""Tokens, for the API and for the sign-in link that `serve` prints."""

import hashlib
import secrets

from cruxmap.accounts.models import Token, User
from cruxmap.history.log import writing

_SIGN_IN_LINK = "Sign-in link"


@writing()
def owner() -> User:
    """The library's first user, who is whoever can run commands on it. Made on first use."""
    first = User.objects.filter(role=User.Role.ADMIN, is_active=True).order_by("id").first()
    return first or User.objects.create_user("owner", role=User.Role.ADMIN)


def issue(user: User, name: str) -> str:
    secret = secrets.token_hex(24)
    Token.objects.create(user=user, name=name, digest=_digest(secret))
    return secret


@writing()
def issue_for_sign_in(user: User) -> str:
    """A token for a new sign-in link. The last link stops working; its sessions do not."""
    user.tokens.filter(name=_SIGN_IN_LINK).delete()
    return issue(user, _SIGN_IN_LINK)


def user_for(secret: str) -> User | None:
    return User.objects.filter(tokens__digest=_digest(secret.strip()), is_active=True).first()


def _digest(secret: str) -> str:
    # A fast hash is enough: the secrets are random, so there is nothing to guess.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
