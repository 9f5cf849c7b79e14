from typing import Any, TypeVar

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest
from rest_framework.exceptions import NotFound

from apps.api import admin_display as show
from apps.dependencies.models import Switch, Waiver
from apps.dependencies.survey import Survey

M = TypeVar("M", bound=Switch | Waiver)


class _EntryAdmin(admin.ModelAdmin[M]):
    """An entry's id is the hash of its names, so those cannot be edited."""

    ends: dict[str, str]
    """The field of each job's name, by that of its namespace."""
    ordering = ["-changed_at"]
    open_to_editors = True

    class Media:
        css = {"all": ["headwater/admin.css"]}

    def get_readonly_fields(self, request: HttpRequest, obj: M | None = None) -> list[str]:
        return [*self.ends, *self.ends.values()] if obj else []

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name in (*self.ends, *self.ends.values()):
            kwargs |= {"widget": forms.TextInput({"class": "name-input"}), "strip": False}
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: M, form: Any, change: bool) -> None:
        for namespace, name in self.ends.items() if not change else ():
            try:
                job = Survey().find(namespace=getattr(obj, namespace), name=getattr(obj, name)).job
            except NotFound:
                unknown = show.short(getattr(obj, name))
                messages.warning(
                    request, f"No task is named “{unknown}” in that namespace. Check the spelling."
                )
            else:
                setattr(obj, namespace, job.namespace)
                setattr(obj, name, job.name)
        obj.author = str(request.user)
        super().save_model(request, obj, form, change)


@admin.register(Switch)
class SwitchAdmin(_EntryAdmin[Switch]):
    ends = {"namespace": "name"}
    fields = ["namespace", "name", "automatic", "gated"]
    list_display = ["name", "namespace", "automatic", "gated", "author", "changed_at"]
    search_fields = ["name", "namespace"]


@admin.register(Waiver)
class WaiverAdmin(_EntryAdmin[Waiver]):
    ends = {"upstream_namespace": "upstream_name", "downstream_namespace": "downstream_name"}
    fieldsets = [
        ("The task that writes", {"fields": ["upstream_namespace", "upstream_name"]}),
        ("The task that reads, and need not wait", {"fields": ["downstream_namespace", "downstream_name"]}),
        ("Why", {"fields": ["note"]}),
    ]
    list_display = ["__str__", "note", "author", "changed_at"]
    search_fields = ["upstream_name", "downstream_name", "note"]
