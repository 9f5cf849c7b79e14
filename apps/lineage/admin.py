from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.dispatch import Signal
from django.http import HttpRequest
from django.utils.safestring import SafeString

from apps.api import admin_display as show
from apps.api.admin_tables import RetryAdmin
from apps.catalog.models import Dataset, Job
from apps.core import ids, naming
from apps.core.vocabulary import Ref
from apps.formats.redaction import redact_text
from apps.lineage.models import ManualEdge, Mark
from apps.lineage.services import manual_edge_changed, marks_retry

work_queued = Signal()
"""Workers belong to a higher app, which wakes them on this."""

_ENDS = ("source", "target")


def _is_reported(edge: ManualEdge, end: str) -> bool:
    ref = Ref(getattr(edge, f"{end}_namespace"), getattr(edge, f"{end}_name"))
    keys = [ids.dataset_id(ref.namespace, ref.name), naming.resolve(ref).id]
    return Dataset.objects.filter(pk__in=keys, last_seen__isnull=False).exists()


def _one_line(example: str) -> forms.TextInput:
    return forms.TextInput({"class": "vTextField name-input", "placeholder": example, "spellcheck": "false"})


class ManualEdgeForm(forms.ModelForm[ManualEdge]):
    class Meta:
        labels = {f"{end}_{part}": part.capitalize() for end in _ENDS for part in ("namespace", "name")}
        widgets = {
            "source_namespace": _one_line("postgres://db.internal:5432"),
            "source_name": _one_line("shop.public.orders"),
            "target_namespace": _one_line("s3://reports"),
            "target_name": _one_line("finance/orders"),
            "note": forms.Textarea({"rows": 3, "class": "name-input"}),
        }

    def clean(self) -> dict[str, Any]:
        """A password in a pasted address is taken out, as it is from events."""
        super().clean()
        for field, value in self.cleaned_data.items():
            if isinstance(value, str):
                self.cleaned_data[field] = redact_text(value, "note" if field == "note" else "name")
        return self.cleaned_data


@admin.register(ManualEdge)
class ManualEdgeAdmin(admin.ModelAdmin[ManualEdge]):
    open_to_editors = True
    form = ManualEdgeForm
    fieldsets = [
        ("Data flows from", {"fields": ["source_namespace", "source_name"]}),
        ("Into", {"fields": ["target_namespace", "target_name"]}),
        ("Why and when", {"fields": ["note", "valid_from", "valid_until"]}),
    ]
    list_display = ["edge", "namespaces", "valid_from", "valid_until", "author"]
    ordering = ["-valid_from"]
    search_fields = ["source_name", "target_name", "source_namespace", "target_namespace", "note"]
    show_full_result_count = False

    class Media:
        css = {"all": ["headwater/admin.css"]}

    @admin.display(description="Edge")
    def edge(self, edge: ManualEdge) -> str:
        return f"{show.short(edge.source_name)} → {show.short(edge.target_name)}"

    @admin.display(description="Namespaces")
    def namespaces(self, edge: ManualEdge) -> str:
        return " → ".join(map(show.short, dict.fromkeys([edge.source_namespace, edge.target_namespace])))

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """`?source=` and `?target=` take a dataset's id, and fill in that end."""
        initial = super().get_changeform_initial_data(request)
        for end in _ENDS:
            key = ids.as_uuid(request.GET.get(end, ""))
            if key and (dataset := Dataset.objects.filter(pk=key).first()):
                initial |= {f"{end}_namespace": dataset.namespace, f"{end}_name": dataset.name}
        return initial

    def save_model(self, request: HttpRequest, obj: ManualEdge, form: ManualEdgeForm, change: bool) -> None:
        for end in _ENDS:
            if not _is_reported(obj, end):
                name = show.short(getattr(obj, f"{end}_name"))
                messages.warning(
                    request, f"No event has named “{name}” in that namespace. Check the spelling."
                )
        obj.author = str(request.user)
        super().save_model(request, obj, form, change)
        manual_edge_changed(obj.pk)
        work_queued.send(ManualEdge)

    def delete_model(self, request: HttpRequest, obj: ManualEdge) -> None:
        self.delete_queryset(request, ManualEdge.objects.filter(pk=obj.pk))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[ManualEdge]) -> None:
        keys = list(queryset.values_list("pk", flat=True))
        ManualEdge.objects.filter(pk__in=keys).delete()
        for key in keys:
            manual_edge_changed(key)
        work_queued.send(ManualEdge)


@admin.register(Mark)
class FailedDerivationAdmin(RetryAdmin[Mark]):
    about = "Work on edges that failed. Until it is retried, the edges of its subject may be out of date."
    list_display = ["summary", "cause", "subject"]
    ordering = ["-id"]
    fields = ["subject", "cause", "trace"]

    @staticmethod
    def retry_rows(marks: QuerySet[Mark]) -> int:
        count = marks_retry(marks)
        work_queued.send(Mark)
        return count

    def get_queryset(self, request: HttpRequest) -> QuerySet[Mark]:
        def name(model: type[Job | Dataset]) -> Subquery:
            return Subquery(model.objects.filter(pk=OuterRef("subject_id")).values("name"))

        failed = super().get_queryset(request).filter(error__isnull=False)
        return failed.annotate(job_name=name(Job), dataset_name=name(Dataset))

    @admin.display(description="Error")
    def summary(self, mark: Mark) -> str:
        return show.short(mark.error or "")

    @admin.display(description="Subject")
    def subject(self, mark: Any) -> str | None:
        if mark.job_name:
            return show.row_link("catalog_job", mark.subject_id, mark.job_name)
        if mark.dataset_name:
            return show.row_link("catalog_dataset", mark.subject_id, mark.dataset_name)
        return str(mark.subject_id)

    @admin.display(description="Error")
    def trace(self, mark: Mark) -> SafeString:
        return show.block(mark.error or "")
