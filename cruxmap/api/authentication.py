"""Who is calling: `Authorization: Token <token>`."""

from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from cruxmap.accounts import tokens
from cruxmap.accounts.models import User

HOW_TO_SIGN_IN = (
    "Run `cruxmap token`, and send what it prints in the header `Authorization: Token <token>`."
)


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = tokens.user_for(key)
        if not user:
            raise AuthenticationFailed(f"This library does not know that token. {HOW_TO_SIGN_IN}")
        return user, None
