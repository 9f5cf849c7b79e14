"""The page of all that is hidden, and the actions that hide and restore on the catalog's pages."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ActionForm
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.safestring import SafeString

from apps.api import admin_display as show
from apps.api.admin_tables import M, ReadOnlyAdmin
from apps.catalog import hidden
from apps.catalog.admin import DatasetAdmin, JobAdmin
from apps.catalog.models import SORT_NAME, Dataset, Hiding, Job, Namespace
from apps.formats.redaction import redact_text
from apps.hiding import services

_LINE = {"class": "vTextField name-input", "spellcheck": "false"}


class HidingForm(forms.ModelForm[Hiding]):
    class Meta:
        widgets = {
            "namespace": forms.TextInput(_LINE),
            "name": forms.TextInput(_LINE),
            "note": forms.Textarea({"rows": 2, "class": "name-input"}),
        }

    def clean(self) -> None:
        if self.errors or not self.instance._state.adding:
            return
        data = self.cleaned_data
        if problem := Hiding.name_problem(data["kind"], data["name"]):
            raise ValidationError({"name": problem})
        exact = services.hiding_named(data["kind"], data["namespace"], data["name"])
        if Hiding.objects.filter(id=exact.id).exists():
            raise ValidationError("This is hidden already.")
        data["namespace"], data["name"] = exact.namespace, exact.name
        self.instance.id, self.instance.job = exact.id, exact.job


@admin.register(Hiding)
class HidingAdmin(admin.ModelAdmin[Hiding]):
    about = "Left out of lists, search and the graph. Nothing is deleted, and restoring undoes it all."
    change_list_template = "admin/headwater/change_list.html"
    form = HidingForm
    fields = ["kind", "namespace", "name", "note"]
    list_display = ["what", "kind", "short_namespace", "short_note", "author", "when"]
    search_fields = ["name", "namespace", "kind", "note", "author"]
    ordering = ["-hidden_at", "id"]
    actions = ["restore"]
    open_to_editors = True

    class Media:
        css = {"all": ["headwater/admin.css"]}

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return super().changelist_view(request, {"title": "Hidden things", **(extra_context or {})})

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        """Deleting an entry restores its subject, and "Delete" would suggest the opposite."""
        return {name: each for name, each in super().get_actions(request).items() if name == "restore"}

    def get_readonly_fields(self, request: HttpRequest, obj: Hiding | None = None) -> list[str]:
        return ["kind", "namespace", "name"] if obj else []

    def save_model(self, request: HttpRequest, obj: Hiding, form: Any, change: bool) -> None:
        if change:
            Hiding.objects.filter(id=obj.id).update(note=redact_text(obj.note, "note"))
            return
        services.hide([obj], obj.note, str(request.user))
        if not services.is_known(obj):
            text = f"Nothing has named “{show.short(str(obj))}”, so this waits. Check the spelling."
            messages.warning(request, text)

    def delete_model(self, request: HttpRequest, obj: Hiding) -> None:
        services.restore([obj.id])

    def view_on_site(self, hiding: Hiding) -> str:
        page = "datasets" if hiding.kind.startswith("dataset") else "jobs"
        return show.explorer_url(f"{page}/{hiding.id}" if hiding.name else f"{page}?hidden=1")

    @admin.action(description="Restore selected", permissions=["delete"])
    def restore(self, request: HttpRequest, rows: QuerySet[Hiding]) -> None:
        self.message_user(request, f"Restored {services.restore(rows.values_list('id', flat=True)):,}.")

    @admin.display(description="Hidden")
    def what(self, hiding: Hiding) -> str:
        return show.short(str(hiding))

    @admin.display(description="Namespace")
    def short_namespace(self, hiding: Hiding) -> str:
        return show.short(hiding.namespace)

    @admin.display(description="Why")
    def short_note(self, hiding: Hiding) -> str:
        return show.short(hiding.note)

    @admin.display(description="When (UTC)")
    def when(self, hiding: Hiding) -> SafeString | None:
        return show.moment(hiding.hidden_at)


class _WithNote(ActionForm):
    note = forms.CharField(
        required=False,
        label="",
        widget=forms.TextInput({"placeholder": "Why hide it?", "aria-label": "Note"}),
    )


class _Hideable(ReadOnlyAdmin[M]):
    action_form = _WithNote
    actions = ["hide", "restore"]

    def has_hide_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("catalog.add_hiding")

    def has_restore_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("catalog.delete_hiding")

    @admin.action(description="Hide selected %(verbose_name_plural)s", permissions=["hide"])
    def hide(self, request: HttpRequest, rows: QuerySet[Any]) -> None:
        note = request.POST.get("note", "").replace("\0", "").strip()
        count = services.hide(list(map(services.hiding_for, rows.iterator())), note, str(request.user))
        self.message_user(request, f"Hid {count:,}. Hidden things lists all that is hidden.")

    @admin.action(description="Restore selected %(verbose_name_plural)s", permissions=["restore"])
    def restore(self, request: HttpRequest, rows: QuerySet[Any]) -> None:
        self.message_user(request, f"Restored {services.restore(rows.values_list('id', flat=True)):,}.")
        if left := hidden.load().hidden(rows).count():
            text = f"Still hidden with a pipeline or a namespace: {left:,}. Restore that under Hidden things."
            self.message_user(request, text, messages.WARNING)


admin.site.unregister([Dataset, Job])


@admin.register(Dataset)
class HideableDatasetAdmin(DatasetAdmin, _Hideable[Dataset]):
    actions = [*DatasetAdmin.actions, *_Hideable.actions]


@admin.register(Job)
class HideableJobAdmin(JobAdmin, _Hideable[Job]):
    pass


@admin.register(Namespace)
class NamespaceAdmin(_Hideable[Namespace]):
    about = "Where datasets and jobs are. Hiding one hides all that is in it, now or later."
    list_display = ["short_name", "kind"]
    fields = ["name", "kind", "id"]
    search_fields = ["name"]

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        return [SORT_NAME, "id"]

    @admin.display(description="Name")
    def short_name(self, namespace: Namespace) -> str:
        return show.short(namespace.name)
