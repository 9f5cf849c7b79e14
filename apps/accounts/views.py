from django.conf import settings
from django.contrib import auth
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.authentication import SessionAuthentication
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.roles import UserRole, role_of
from apps.accounts.sign_in import provider_name
from apps.accounts.throttle import TooManyAttempts
from apps.api.errors import Error


class SessionUser(Struct):
    name: str
    role: UserRole


class Session(Struct):
    user: SessionUser | None
    anonymous_read: bool
    """Whether a caller with no user may read."""
    provider: str | None
    """The name of the OIDC provider, if there is one. Signing in with it begins at /sign-in/oidc."""


class Credentials(serializers.Serializer[None]):
    username = serializers.CharField()
    password = serializers.CharField(trim_whitespace=False)


def _session(request: HttpRequest) -> Response:
    user = request.user
    known = SessionUser(user.get_username(), role_of(user)) if isinstance(user, User) else None
    return Response(Session(known, settings.HEADWATER_ANONYMOUS_READ, provider_name()))


@method_decorator(never_cache, name="dispatch")
class SessionView(APIView):
    authentication_classes = [SessionAuthentication]
    permission_classes = [AllowAny]

    @extend_schema(operation_id="session", summary="Who is signed in", tags=["Session"], responses=Session)
    def get(self, request: Request) -> Response:
        """Also sets the `csrftoken` cookie, whose value goes in `X-CSRFToken` on requests that write."""
        get_token(request._request)
        return _session(request._request)

    @extend_schema(
        operation_id="sign_in",
        summary="Sign in",
        tags=["Session"],
        request=Credentials,
        responses={200: Session, 429: Error},
    )
    def post(self, request: Request) -> Response:
        # DRF checks only users who are signed in, which would let another site sign a visitor in.
        SessionAuthentication().enforce_csrf(request)
        credentials = Credentials(data=request.data)
        credentials.is_valid(raise_exception=True)
        try:
            user = auth.authenticate(request._request, **credentials.validated_data)
        except TooManyAttempts as error:
            return Response(Error(str(error)), status=429, headers={"Retry-After": str(error.seconds)})
        if user is None:
            raise serializers.ValidationError("The username or the password is wrong.")
        auth.login(request._request, user)
        return _session(request._request)

    @extend_schema(operation_id="sign_out", summary="Sign out", tags=["Session"], responses={200: Session})
    def delete(self, request: Request) -> Response:
        auth.logout(request._request)
        return _session(request._request)
