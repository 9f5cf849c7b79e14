"""A user's role. It is kept in Django's own two flags, so `createsuperuser` makes an administrator."""

from enum import StrEnum

from django.contrib.auth.models import User


class UserRole(StrEnum):
    VIEWER = "viewer"
    EDITOR = "editor"
    ADMINISTRATOR = "administrator"


FLAGS = {
    UserRole.VIEWER: {"is_staff": False, "is_superuser": False},
    UserRole.EDITOR: {"is_staff": True, "is_superuser": False},
    UserRole.ADMINISTRATOR: {"is_staff": True, "is_superuser": True},
}


def role_of(user: User) -> UserRole:
    return (
        UserRole.ADMINISTRATOR if user.is_superuser else UserRole.EDITOR if user.is_staff else UserRole.VIEWER
    )


def role_assign(user: User, role: UserRole) -> None:
    """The caller saves the user."""
    for flag, value in FLAGS[role].items():
        setattr(user, flag, value)
