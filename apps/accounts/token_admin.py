from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.postgres.forms import SimpleArrayField
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils import timezone

from apps.accounts.models import Token
from apps.accounts.tokens import token_issue, tokens_revoke
from apps.api import admin_display as show


class _Lines(SimpleArrayField):
    """A namespace may hold a comma, so each has a line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(forms.CharField(), delimiter="\n", **options)

    def to_python(self, value: Any) -> Any:
        if isinstance(value, str):
            value = list(dict.fromkeys(line.strip() for line in value.splitlines() if line.strip()))
        return super().to_python(value)


class TokenForm(forms.ModelForm[Token]):
    namespaces = _Lines(
        label="Job namespaces",
        required=False,
        widget=forms.Textarea({"rows": 3, "class": "vTextField", "spellcheck": "false"}),
        help_text="One on each line, or none for all. A limited token sends and reads only these "
        "namespaces' jobs, and never edits or administers.",
    )

    def clean_expires_at(self) -> datetime | None:
        time: datetime | None = self.cleaned_data["expires_at"]
        if time and time <= timezone.now() and "expires_at" in self.changed_data:
            raise ValidationError("This time has passed. To end a token now, revoke it.")
        return time


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(state, state.capitalize()) for state in ("active", "expired", "revoked")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Token]) -> QuerySet[Token]:
        expired, kept = Q(expires_at__lte=timezone.now()), Q(revoked_at=None)
        states = {"active": kept & ~expired, "expired": kept & expired, "revoked": ~kept}
        return queryset.filter(states.get(self.value() or "", Q()))


class TokenAdmin(admin.ModelAdmin[Token]):
    form = TokenForm
    list_display = ["name", "scope_name", "limited_to", "prefix", "state", "expires", "last_used"]
    list_filter = [StateFilter, "scope"]
    search_fields = ["name", "prefix", "namespaces"]
    ordering = ["-created_at"]
    actions = ["revoke"]

    @admin.display(description="Scope", ordering="scope")
    def scope_name(self, token: Token) -> str:
        return token.scope.capitalize()

    @admin.display(description="Job namespaces")
    def limited_to(self, token: Token) -> str:
        return show.short(", ".join(token.namespaces)) or "All"

    @admin.display(description="State")
    def state(self, token: Token) -> str:
        return "Revoked" if token.revoked_at else "Expired" if token.has_expired else "Active"

    @admin.display(description="Expires (UTC)", ordering="expires_at")
    def expires(self, token: Token) -> str:
        return show.moment(token.expires_at) or "Never"

    @admin.display(description="Last used (UTC)", ordering="last_used_at")
    def last_used(self, token: Token) -> str:
        return show.moment(token.last_used_at) or "Never"

    @admin.action(description="Revoke selected tokens", permissions=["change"])
    def revoke(self, request: HttpRequest, tokens: QuerySet[Token]) -> None:
        count = tokens_revoke(tokens)
        self.message_user(request, f"Revoked {count} token{'' if count == 1 else 's'}.")

    def get_fields(self, request: HttpRequest, obj: Token | None = None) -> Any:
        history = ["state", "prefix", "created_at", "last_used_at", "revoked_at"] if obj else []
        return ["name", "scope", "namespaces", "expires_at", *history]

    def get_readonly_fields(self, request: HttpRequest, obj: Token | None = None) -> list[str]:
        return ["scope", "state", "prefix", "created_at", "last_used_at", "revoked_at"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        """A revoked token stays, as the record of who had access."""
        return False

    def save_model(
        self, request: HttpRequest, obj: Token, form: forms.ModelForm[Token], change: bool
    ) -> None:
        if change:
            obj.save(update_fields=["name", "namespaces", "expires_at"])
        else:
            obj.new_secret = token_issue(obj)

    def response_add(self, request: HttpRequest, obj: Token, *args: Any, **kwargs: Any) -> HttpResponse:
        # A page of its own, because a message would put the secret in a cookie.
        context = {**self.admin_site.each_context(request), "title": "New token", "token": obj}
        return TemplateResponse(request, "admin/accounts/token/issued.html", context)
