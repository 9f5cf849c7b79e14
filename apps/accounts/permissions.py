"""Who may call a route. A token limited to namespaces is refused, unless the class says otherwise."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING

from django.conf import settings
from django.contrib.auth.models import User
from rest_framework.exceptions import PermissionDenied
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from apps.accounts.models import Scope, Token
from apps.accounts.roles import UserRole, role_of

if TYPE_CHECKING:
    # DRF imports this module while it defines APIView.
    from rest_framework.views import APIView


class Right(Enum):
    READ = auto()
    INGEST = auto()
    EDIT = auto()
    ADMINISTER = auto()


_OF_SCOPE: dict[str, set[Right]] = {
    Scope.READ: {Right.READ},
    Scope.INGEST: {Right.INGEST},
    Scope.ADMIN: set(Right),
}
_OF_ROLE = {
    UserRole.VIEWER: {Right.READ},
    UserRole.EDITOR: {Right.READ, Right.INGEST, Right.EDIT},
    UserRole.ADMINISTRATOR: set(Right),
}


def rights_of(request: Request) -> set[Right]:
    if isinstance(request.auth, Token):
        return _OF_SCOPE[request.auth.scope]
    if isinstance(request.user, User):
        return _OF_ROLE[role_of(request.user)]
    # A POST that stores nothing, such as a check, still parses uploads or takes locks.
    return {Right.READ} if settings.HEADWATER_ANONYMOUS_READ and request.method in SAFE_METHODS else set()


def caller_name(request: Request) -> str:
    return str(request.auth or request.user)


def caller_namespaces(request: Request) -> list[str]:
    """The job namespaces that the caller is limited to. Empty for a caller with no limit."""
    return request.auth.namespaces if isinstance(request.auth, Token) else []


def limit_in_words(namespaces: Sequence[str]) -> str:
    names = ", ".join(f"“{each}”" for each in namespaces)
    return f"The token is limited to the job namespace{'s' * (len(namespaces) != 1)} {names}."


def require_namespace(request: Request, namespace: str) -> None:
    if (allowed := caller_namespaces(request)) and namespace not in allowed:
        raise PermissionDenied(f"The namespace “{namespace}” is not allowed. {limit_in_words(allowed)}")


class _Needs(BasePermission):
    accepted: set[Right]

    def has_permission(self, request: Request, view: "APIView") -> bool:
        if rights_of(request).isdisjoint(self.accepted):
            return False
        if caller_namespaces(request):
            self.check_limited(request, view)
        return True

    def check_limited(self, request: Request, view: "APIView") -> None:
        """Raises unless a limited token may make this request."""
        limit = limit_in_words(caller_namespaces(request))
        raise PermissionDenied(f"{limit} This route needs a token with no such limit.")


class IsKnown(_Needs):
    """Any user or token, limited or not. The route must tell nothing of another namespace's jobs."""

    accepted = set(Right)

    def check_limited(self, request: Request, view: "APIView") -> None:
        return


class CanRead(_Needs):
    accepted = {Right.READ}
    message = "This needs a token with the read or admin scope."


class CanIngest(_Needs):
    accepted = {Right.INGEST}
    message = "This needs an editor, or a token with the ingest or admin scope."


class CanIngestWithin(CanIngest):
    """Also a limited token. The route must hold each event to `caller_namespaces`."""

    def check_limited(self, request: Request, view: "APIView") -> None:
        return


class CanEdit(_Needs):
    accepted = {Right.EDIT}
    message = "This needs an editor, or a token with the admin scope."


class CanAdminister(_Needs):
    accepted = {Right.ADMINISTER}
    message = "This needs an administrator, or a token with the admin scope."
