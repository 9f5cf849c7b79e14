"""The ways in that a browser navigates to: a printed link, an OIDC provider, and the admin's form."""

import logging
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.contrib import admin, auth
from django.contrib.admin.forms import AdminAuthenticationForm
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import get_script_prefix, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from apps.accounts.provider_users import NotSignedIn, user_for
from apps.accounts.sign_in import provider_name, user_of_link
from apps.accounts.throttle import TooManyAttempts

logger = logging.getLogger(__name__)

PROVIDER_SESSION = timedelta(hours=12)
"""The provider is asked only at sign-in, so this is how long someone whom it has removed may stay."""

_NEXT = "next_after_provider"

Page = Callable[[HttpRequest], HttpResponse]


def _go_to(path: str) -> HttpResponse:
    """`path` is from the site's root. Anyone can craft one, so any that leads elsewhere leads home."""
    is_ours = path.startswith("/") and url_has_allowed_host_and_scheme(path, allowed_hosts=None)
    return HttpResponseRedirect(get_script_prefix() + (path[1:] if is_ours else ""))


@require_GET
@never_cache
def sign_in_link(request: HttpRequest) -> HttpResponse:
    user = user_of_link(request.GET.get("token", ""))
    if user is None:
        return _go_to("/sign-in?link=expired")
    auth.login(request, user)
    return _go_to(request.GET.get("next", ""))


def _provider_page(page: Page) -> Page:
    @require_GET
    @never_cache
    @wraps(page)
    def explained(request: HttpRequest) -> HttpResponse:
        if not provider_name():
            return _go_to("/sign-in")
        try:
            return page(request)
        except NotSignedIn as error:
            logger.warning("A sign-in through the OIDC provider failed. %s", error)
            wanted = request.session.pop(_NEXT, "")
            query = {"provider": error.code} | ({"next": wanted} if wanted else {})
            return _go_to(f"/sign-in?{urlencode(query)}")

    return explained


@_provider_page
def provider_begin(request: HttpRequest) -> HttpResponse:
    from apps.accounts import provider  # Authlib is slow to load, and many servers never need it.

    request.session.clear_expired()  # Each visit here stores a session, whether or not it ends in a sign-in.
    request.session[_NEXT] = request.GET.get("next", "")
    return provider.redirect_to_provider(request, request.build_absolute_uri(reverse("oidc_callback")))


@_provider_page
def provider_callback(request: HttpRequest) -> HttpResponse:
    from apps.accounts import provider

    user = user_for(provider.claims_from_callback(request))
    wanted = request.session.pop(_NEXT, "")
    auth.login(request, user)
    request.session.set_expiry(PROVIDER_SESSION)
    return _go_to(wanted)


class AdminSignInForm(AdminAuthenticationForm):
    error_messages = {
        **AdminAuthenticationForm.error_messages,
        "invalid_login": "The username or the password is wrong, or the user is only a viewer.",
    }
    retry_after = 0

    def clean(self) -> dict[str, Any]:
        try:
            return super().clean()
        except TooManyAttempts as error:
            self.retry_after = error.seconds
            raise ValidationError(str(error)) from None


def admin_sign_in(request: HttpRequest) -> HttpResponse:
    """Django's page, with a way to the provider, and the status that a throttled attempt should have."""
    wanted = request.GET.get("next") or reverse("admin:index")
    query = urlencode({"next": "/" + wanted.removeprefix(get_script_prefix())})
    response = admin.site.login(
        request, {"provider": provider_name(), "provider_url": f"{reverse('oidc')}?{query}"}
    )
    form = getattr(response, "context_data", {}).get("form")
    if form is not None and form.retry_after:
        response.status_code, response["Retry-After"] = 429, str(form.retry_after)
    return response
