"""The first administrator, and links that sign a user in without a password."""

from datetime import timedelta
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.models import User
from django.core import signing

ADMINISTRATOR_NAME = "admin"


def administrator_ensure() -> User | None:
    """The longest-standing administrator. One without a password is made if there are no users at all."""
    if not User.objects.exists():
        return User.objects.create_superuser(ADMINISTRATOR_NAME, email="", password=None)
    return User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()


def provider_name() -> str | None:
    """What the OIDC provider is called on its button, if there is one."""
    return settings.HEADWATER_OIDC_NAME if settings.HEADWATER_OIDC_ISSUER else None


def _signer(user: User) -> signing.TimestampSigner:
    # The password is part of the salt, so changing it cancels the links made before.
    return signing.TimestampSigner(salt=f"sign-in link {user.password}", sep=".")


def sign_in_path(user: User, next_path: str = "/") -> str:
    query = {"token": _signer(user).sign(str(user.pk))}
    if next_path != "/":
        query["next"] = next_path
    return f"/sign-in/link?{urlencode(query, safe='/')}"


def user_of_link(token: str) -> User | None:
    """The user that a link's token signs in, or None if it is not ours or has expired."""
    user_id = token.partition(".")[0]
    if not (user_id.isdecimal() and len(user_id) < 20):
        return None
    try:
        user = User.objects.get(pk=user_id, is_active=True)
        _signer(user).unsign(token, max_age=timedelta(hours=settings.HEADWATER_SIGN_IN_LINK_HOURS))
    except (User.DoesNotExist, signing.BadSignature):
        return None
    return user
