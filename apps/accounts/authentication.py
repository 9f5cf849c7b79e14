from django.contrib.auth.models import AnonymousUser
from rest_framework.authentication import BaseAuthentication, get_authorization_header
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from apps.accounts.models import Token
from apps.accounts.tokens import token_find, token_note_use, token_refusal


def bearer_secret(authorization: str) -> str | None:
    scheme, _, secret = authorization.partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


class BearerAuthentication(BaseAuthentication):
    """`Authorization: Bearer <token>`. A token stands for no user; its scope says what it may do."""

    def authenticate(self, request: Request) -> tuple[AnonymousUser, Token] | None:
        secret = bearer_secret(get_authorization_header(request).decode("latin-1"))
        if secret is None:
            return None
        token = token_find(secret)
        if token is None:
            raise AuthenticationFailed(token_refusal(secret))
        token_note_use(token)
        return AnonymousUser(), token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
