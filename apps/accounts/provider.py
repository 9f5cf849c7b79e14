"""The exchange with the OIDC provider. Authlib sends state, a nonce and PKCE, and verifies the ID token.

Nothing is asked of the provider until someone signs in, and nothing of it is cached, so it may be down when
the server starts and may change its keys at any time.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore
from typing import Any

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import MismatchingStateError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from joserfc.errors import JoseError

from apps.accounts.provider_users import Claims, NotSignedIn, groups_decide_roles, groups_in

TIMEOUT_SECONDS = 5

_exchanges = BoundedSemaphore(4)
"""A provider that hangs must not hold every thread, since they also take events."""


def redirect_to_provider(request: HttpRequest, callback_url: str) -> HttpResponse:
    with _client() as client:
        response: HttpResponse = client.authorize_redirect(request, callback_url)
    return response


def claims_from_callback(request: HttpRequest) -> Claims:
    if error := request.GET.get("error"):
        cause = f"The provider answered {error!r}: {request.GET.get('error_description', '')!r}"
        raise NotSignedIn("denied" if error == "access_denied" else "failed", cause)
    with _client() as client:
        token = client.authorize_access_token(request)
        # Authlib puts the verified claims in `userinfo`, but only if there was an ID token to verify.
        if "id_token" not in token or not token["userinfo"]["sub"]:
            raise NotSignedIn("failed", "The provider sent no ID token with a subject.")
        claims = dict(token["userinfo"])
        lacks_name = not (claims.get("preferred_username") or claims.get("email"))
        lacks_groups = groups_decide_roles() and groups_in(claims) is None
        if (lacks_name or lacks_groups) and client.server_metadata.get("userinfo_endpoint"):
            claims = dict(client.userinfo(token=token)) | claims
    return claims


@contextmanager
def _client() -> Iterator[Any]:
    """Whatever goes wrong with the provider inside the block raises NotSignedIn."""
    if not _exchanges.acquire(blocking=False):
        raise NotSignedIn("unavailable", "Other sign-ins are still waiting for the provider.")
    try:
        yield _discover()
    except MismatchingStateError as error:
        raise NotSignedIn("stale", "This browser did not begin the sign-in, or took too long.") from error
    except requests.RequestException as error:
        raise NotSignedIn("unavailable", f"The provider cannot be used: {error}") from error
    # The last five are how Authlib meets a document that lacks a field or has the wrong shape.
    except (
        *(AuthlibBaseError, JoseError),
        *(RuntimeError, ValueError, LookupError, TypeError, AttributeError),
    ) as error:
        raise NotSignedIn("failed", f"The provider's answer cannot be used: {error!r}") from error
    finally:
        _exchanges.release()


def _discover() -> Any:
    client: Any = OAuth().register(
        "oidc",
        client_id=settings.HEADWATER_OIDC_CLIENT_ID,
        client_secret=settings.HEADWATER_OIDC_CLIENT_SECRET or None,
        server_metadata_url=f"{settings.HEADWATER_OIDC_ISSUER.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": " ".join(dict.fromkeys(["openid", *settings.HEADWATER_OIDC_SCOPES])),
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )
    methods = client.load_server_metadata().get("token_endpoint_auth_methods_supported") or ()
    if client.client_secret and "client_secret_post" in methods and "client_secret_basic" not in methods:
        client.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
    return client
