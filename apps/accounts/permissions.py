from typing import TYPE_CHECKING

from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from apps.accounts.models import Scope, Token

if TYPE_CHECKING:
    # DRF imports this module while it defines APIView.
    from rest_framework.views import APIView


def scopes_of(request: Request) -> set[str]:
    """What the caller may do. Any user may read, and a superuser may do everything."""
    if isinstance(request.auth, Token):
        return set(Scope) if request.auth.scope == Scope.ADMIN else {request.auth.scope}
    if request.user.is_superuser:
        return set(Scope)
    return {Scope.READ} if request.user.is_authenticated else set()


def caller_name(request: Request) -> str:
    return str(request.auth or request.user)


class IsKnown(BasePermission):
    """Any user or token."""

    accepted = set(Scope)

    def has_permission(self, request: Request, view: "APIView") -> bool:
        return not scopes_of(request).isdisjoint(self.accepted)


class CanRead(IsKnown):
    accepted = {Scope.READ}
    message = "This needs a token with the read or admin scope."


class CanIngest(IsKnown):
    accepted = {Scope.INGEST}
    message = "This needs a token with the ingest or admin scope."


class CanEdit(IsKnown):
    accepted = {Scope.ADMIN}
    message = "This needs an editor, or a token with the admin scope."


class CanAdminister(IsKnown):
    accepted = {Scope.ADMIN}
    message = "This needs an administrator, or a token with the admin scope."
