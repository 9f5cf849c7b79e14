"""From what an OIDC provider says of a person to a user with a role."""

import re
from collections.abc import Mapping
from itertools import count
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection, transaction

from apps.accounts.models import ProviderAccount
from apps.accounts.roles import UserRole, role_assign

Claims = Mapping[str, Any]

_LONGEST_NAME = 140
"""Django's 150, less room for a number."""
_LONGEST_EMAIL = 254


class NotSignedIn(Exception):
    """`code` chooses what the sign-in screen says. The cause goes to the log only."""

    def __init__(self, code: str, cause: str) -> None:
        super().__init__(cause)
        self.code = code


def _groups_by_role() -> dict[UserRole, list[str]]:
    """The highest role is first."""
    return {
        UserRole.ADMINISTRATOR: settings.HEADWATER_OIDC_ADMINISTRATOR_GROUPS,
        UserRole.EDITOR: settings.HEADWATER_OIDC_EDITOR_GROUPS,
        UserRole.VIEWER: settings.HEADWATER_OIDC_VIEWER_GROUPS,
    }


def groups_decide_roles() -> bool:
    return any(_groups_by_role().values())


def groups_in(claims: Claims) -> list[str] | None:
    """None without the claim. Its name may hold dots, as a URL does, or be a path such as a.b."""
    name = settings.HEADWATER_OIDC_GROUPS_CLAIM
    value: Any = claims
    for key in [name] if name in claims else name.split("."):
        value = value.get(key) if isinstance(value, Mapping) else None
    if value is None:
        return None
    return [str(each) for each in (value if isinstance(value, list) else [value])]


def role_for(claims: Claims) -> UserRole | None:
    groups, default = set(groups_in(claims) or ()), settings.HEADWATER_OIDC_DEFAULT_ROLE
    granted = (role for role, names in _groups_by_role().items() if groups.intersection(names))
    return next(granted, None if default == "none" else UserRole(default))


@transaction.atomic
def user_for(claims: Claims) -> User:
    """The user of this issuer and subject, made if need be. Raises NotSignedIn."""
    issuer, subject = claims["iss"], str(claims["sub"])
    role = role_for(claims)
    if role is None:
        raise NotSignedIn("no_role", f"{subject!r} is in no group that has a role: {groups_in(claims)!r}")
    with connection.cursor() as cursor:
        # Two first sign-ins at once must not make two users, or choose one name.
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('accounts.provider_users'))")
    user = User.objects.filter(provider_account__issuer=issuer, provider_account__subject=subject).first()
    if user is None:
        user = User.objects.create_user(_free_name(claims))
        ProviderAccount.objects.create(user=user, issuer=issuer, subject=subject)
        role_assign(user, role)
    elif not user.is_active:
        raise NotSignedIn("inactive", f"The user {user.username!r} is not active.")
    elif groups_decide_roles():
        role_assign(user, role)
    email = claims.get("email")
    if isinstance(email, str) and email.isprintable() and len(email) <= _LONGEST_EMAIL:
        user.email = email
    user.save(update_fields=["email", "is_staff", "is_superuser"])
    return user


def _free_name(claims: Claims) -> str:
    """The name is only a label. One that is taken gets a number, and never that user's account."""
    given = str(claims.get("preferred_username") or claims.get("email") or claims["sub"])
    wanted = re.sub(r"[^\w.@+-]+", "_", User.normalize_username(given))[:_LONGEST_NAME]
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())
