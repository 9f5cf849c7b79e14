from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest

from apps.accounts.provider_users import groups_decide_roles
from apps.accounts.roles import FLAGS, UserRole, role_assign, role_of

_ROLES = {
    UserRole.VIEWER.value: "Viewer: reads everything",
    UserRole.EDITOR.value: "Editor: also imports files, and enters edges, merges, switches and the like",
    UserRole.ADMINISTRATOR.value: "Administrator: also manages users and tokens, replays, exports and prunes",
}


def _role_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        choices=_ROLES, initial=UserRole.VIEWER.value, required=False, widget=forms.RadioSelect
    )


class AddForm(AdminUserCreationForm[User]):
    role = _role_field()


class ChangeForm(UserChangeForm[User]):
    role = _role_field()

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.initial["role"] = role_of(self.instance).value


class RoleFilter(admin.SimpleListFilter):
    title = parameter_name = "role"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(role.value, role.capitalize()) for role in UserRole]

    def queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> QuerySet[User]:
        role = self.value()
        return queryset.filter(**FLAGS[UserRole(role)]) if role and role in _ROLES else queryset


class UserAdmin(auth_admin.UserAdmin[User]):
    form, add_form = ChangeForm, AddForm
    add_fieldsets = (
        (None, {"fields": ["username", "usable_password", "password1", "password2"]}),
        ("Access", {"fields": ["role"]}),
    )
    readonly_fields = ["signs_in_with", "last_login", "date_joined"]
    list_display = ["username", "email", "role_name", "signs_in_with", "is_active", "last_login"]
    list_filter = [RoleFilter, "is_active"]
    list_select_related = ["provider_account"]
    filter_horizontal = []

    class Media:
        css = {"all": ["headwater/accounts.css"]}

    @admin.display(description="Role")
    def role_name(self, user: User) -> str:
        return role_of(user).capitalize()

    @admin.display(description="Signs in with")
    def signs_in_with(self, user: User) -> str:
        ways = [user.provider_account.issuer] if hasattr(user, "provider_account") else []
        return ", ".join([*ways, *["Password"] * user.has_usable_password()]) or "Links only"

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        if obj is None:
            return self.add_fieldsets
        fixed = _why_role_is_fixed(request, obj)
        return [
            (None, {"fields": ["username", "password", "email"]}),
            ("Access", {"fields": ["role_name" if fixed else "role", "is_active"], "description": fixed}),
            ("History", {"fields": self.readonly_fields}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        return [*self.readonly_fields, "role_name", *(["is_active"] if obj == request.user else [])]

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj != request.user and super().has_delete_permission(request, obj)

    def save_model(self, request: HttpRequest, obj: User, form: forms.ModelForm[User], change: bool) -> None:
        if (role := form.cleaned_data["role"]) and not _why_role_is_fixed(request, obj):
            role_assign(obj, UserRole(role))
        super().save_model(request, obj, form, change)


def _why_role_is_fixed(request: HttpRequest, user: User) -> str | None:
    if user == request.user:
        return "Only another administrator can change your access, so that you cannot lock yourself out."
    if hasattr(user, "provider_account") and groups_decide_roles():
        return "The role comes from the user's groups at the provider, each time they sign in."
    return None
