"""Django's two questions about a user: is this their password, and what may they do in the admin?"""

from typing import Any

from django.contrib import admin
from django.contrib.auth import get_permission_codename
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.http import HttpRequest

from apps.accounts import throttle


class Backend(ModelBackend):
    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **_: Any
    ) -> User | None:
        """Raises TooManyAttempts. The throttle is here so that no form can go round it."""
        attempt = throttle.attempt_begin(username or "", throttle.address_of(request) if request else "")
        user = super().authenticate(request, username, password)
        if user:
            throttle.attempt_succeeded(attempt)
        return user

    def get_all_permissions(self, user_obj: Any, obj: Any = None) -> set[str]:
        """An editor has the pages whose ModelAdmin says `open_to_editors = True`, as far as they allow.

        Django gives a superuser everything without asking. Its stored permissions and groups are not read.
        """
        if not (user_obj.is_active and user_obj.is_staff):
            return set()
        return {
            f"{page.opts.app_label}.{get_permission_codename(action, page.opts)}"
            for page in admin.site._registry.values()
            if getattr(page, "open_to_editors", False)
            for action in ("view", "add", "change", "delete")
        }
