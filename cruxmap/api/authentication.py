"""Who is calling (`Authorization: Token <token>`), and whether they may."""

from typing import Any

from rest_framework import authentication, permissions
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from cruxmap.accounts import permissions as accounts_permissions
from cruxmap.accounts import tokens
from cruxmap.accounts.models import Token, User

HOW_TO_SIGN_IN = (
    "Make one on your account page or with `cruxmap token`, "
    "and send it in the header `Authorization: Token <token>`."
)


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        token = tokens.find(key)
        if not token:
            raise AuthenticationFailed(f"This library does not know that token. {HOW_TO_SIGN_IN}")
        tokens.note_use(token)
        return token.user, token


class HasRole(permissions.BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        method = request.method or ""
        # Any member may learn that there is no such route or method.
        offered = hasattr(view, method.lower())
        role = accounts_permissions.needed_role(view, method) if offered else User.Role.VIEWER
        if not role:
            return True
        if not request.user.is_authenticated:
            return False
        if reason := accounts_permissions.refusal(request, role):
            raise PermissionDenied(reason)
        if role != User.Role.VIEWER:
            refuse_read_only(request)
        return True


def is_read_only(request: Request) -> bool:
    return isinstance(request.auth, Token) and request.auth.read_only


def refuse_read_only(request: Request) -> None:
    if request.method not in accounts_permissions.READING and is_read_only(request):
        name = request.user.get_username()
        accounts_permissions.logger.warning(
            "Refused %a, read-only: %s %a", name, request.method, request.path
        )
        raise PermissionDenied("This token is read-only, so it can change nothing.")
