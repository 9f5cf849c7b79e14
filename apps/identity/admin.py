from typing import Any, TypeVar

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.safestring import SafeString
from msgspec.structs import asdict

from apps.api import admin_display as show
from apps.catalog.models import Dataset
from apps.core import ids
from apps.core.identity.rules import rule_between
from apps.core.vocabulary import Ref
from apps.identity import forms
from apps.identity.entries import entries_delete, entry_save, matched_by
from apps.identity.models import AliasRule, Merge, Split
from apps.lineage.admin import work_queued

E = TypeVar("E", AliasRule, Merge, Split)


def _given(request: HttpRequest, parameter: str) -> Dataset | None:
    """Datasets come by id, since a name may be too long for an address."""
    key = ids.as_uuid(request.GET.get(parameter, ""))
    return Dataset.objects.filter(pk=key).first() if key else None


def _warn_of_unknown(request: HttpRequest, entry: Merge | Split, *names: str) -> None:
    for key, name in zip(entry.datasets, names, strict=True):
        if not Dataset.objects.filter(pk=key).exists():
            messages.warning(
                request,
                f"Nothing has named “{show.short(name)}” in that namespace, so this does nothing yet. "
                "Check the spelling.",
            )


class EntryAdmin(admin.ModelAdmin[E]):
    change_list_template = "admin/headwater/change_list.html"
    ordering = ["-id"]
    about = ""
    open_to_editors = True

    class Media:
        css = {"all": ["headwater/admin.css"]}

    def save_model(self, request: HttpRequest, obj: E, form: Any, change: bool) -> None:
        obj.author = str(request.user)
        entry_save(obj)
        work_queued.send(self.model)

    def delete_model(self, request: HttpRequest, obj: E) -> None:
        self.delete_queryset(request, self.model.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[E]) -> None:
        entries_delete(queryset)
        work_queued.send(self.model)

    @admin.display(description="Note")
    def short_note(self, entry: E) -> str:
        return show.short(entry.note)


@admin.register(AliasRule)
class AliasRuleAdmin(EntryAdmin[AliasRule]):
    about = "Each joins a namespace's names to another's, in history too. Deleting a rule undoes it."
    form = forms.AliasRuleForm
    change_form_template = "admin/identity/rule_form.html"
    fieldsets = [
        ("Names in", {"fields": ["source_namespace", "source_prefix"]}),
        ("Are the same datasets as, and are shown in", {"fields": ["target_namespace", "target_prefix"]}),
        ("Why", {"fields": ["note"]}),
    ]
    list_display = ["summary", "matches", "short_note", "author"]
    search_fields = ["source_namespace", "source_prefix", "target_namespace", "target_prefix", "note"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[AliasRule]:
        """Datasources have a page of their own."""
        return super().get_queryset(request).filter(is_datasource=False)

    @admin.display(description="Rule")
    def summary(self, entry: AliasRule) -> str:
        return show.short(str(entry))

    @admin.display(description="Names matched")
    def matches(self, entry: AliasRule) -> str:
        return f"{matched_by(entry.rule).count():,}"

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """`?source=` and `?target=` take the ids of two datasets that the rule should join."""
        ends = [Ref(each.namespace, each.name) for end in forms.ENDS if (each := _given(request, end))]
        suggested = asdict(rule_between(*ends)) if len(ends) == 2 else {}
        return super().get_changeform_initial_data(request) | suggested

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *arguments: Any, **options: Any
    ) -> HttpResponse:
        form = context["adminform"].form
        if not form.errors and (form.is_bound or form.instance.pk):
            context["preview"] = forms.preview(form.instance)
        return super().render_change_form(request, context, *arguments, **options)

    def save_model(self, request: HttpRequest, obj: AliasRule, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if not matched_by(obj.rule).exists():
            messages.warning(request, "No name matches this rule yet. Check the spelling.")


class DatasetFilter(admin.SimpleListFilter):
    """A dataset's page in the explorer links to its merges."""

    title, parameter_name = "dataset", "dataset"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        dataset = _given(request, "dataset")
        return [(str(dataset.id), show.short(dataset.name))] if dataset else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Merge]) -> QuerySet[Merge]:
        if (key := ids.as_uuid(self.value() or "")) is None:
            return queryset
        return queryset.filter(pk__in=[merge.pk for merge in queryset if key in merge.datasets])


@admin.register(Merge)
class MergeAdmin(EntryAdmin[Merge]):
    about = "Each makes two datasets one, in history too. Deleting a merge undoes it."
    form = forms.MergeForm
    fieldsets = [
        ("This dataset", {"fields": ["source_namespace", "source_name", "source_job"]}),
        ("Is the same as, and is shown as", {"fields": ["target_namespace", "target_name", "target_job"]}),
        ("Why", {"fields": ["note"]}),
    ]
    list_display = ["summary", "namespaces", "short_note", "author"]
    list_filter = [DatasetFilter]
    search_fields = ["source_namespace", "source_name", "target_namespace", "target_name", "note"]

    @admin.display(description="Merge")
    def summary(self, entry: Merge) -> str:
        return f"{show.short(entry.source_name)} → {show.short(entry.target_name)}"

    @admin.display(description="Namespaces")
    def namespaces(self, entry: Merge) -> str:
        return " → ".join(map(show.short, dict.fromkeys([entry.source_namespace, entry.target_namespace])))

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        initial: dict[str, Any] = super().get_changeform_initial_data(request)
        for end in forms.ENDS:
            if dataset := _given(request, end):
                values = {"namespace": dataset.namespace, "name": dataset.name, "job": dataset.local_to_id}
                initial |= {f"{end}_{part}": value for part, value in values.items()}
        return initial

    def get_fieldsets(self, request: HttpRequest, obj: Merge | None = None) -> Any:
        """With both ends filled in, it offers what else the administrator may have meant."""
        source, target = (_given(request, end) for end in forms.ENDS)
        first, (title, second), last = self.fieldsets
        if not (source and target):
            return self.fieldsets
        offers: list[SafeString] = [
            show.page_link("identity_merge_add", "Swap the two", source=target.id, target=source.id)
        ]
        if source.namespace != target.namespace and not (source.local_to_id or target.local_to_id):
            text = "Join all such names with a rule"
            offers.append(show.page_link("identity_aliasrule_add", text, source=source.id, target=target.id))
        return [first, (title, {**second, "description": show.joined(offers)}), last]

    def save_model(self, request: HttpRequest, obj: Merge, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        _warn_of_unknown(request, obj, obj.source_name, obj.target_name)


@admin.register(Split)
class SplitAdmin(EntryAdmin[Split]):
    about = "Each frees a name from its symlinks, renames and rules. Deleting a split undoes it."
    form = forms.SplitForm
    fieldsets = [("Keep this name apart", {"fields": ["namespace", "name"]}), ("Why", {"fields": ["note"]})]
    list_display = ["short_name", "short_namespace", "short_note", "author"]
    search_fields = ["namespace", "name", "note"]

    @admin.display(description="Name")
    def short_name(self, entry: Split) -> str:
        return show.short(entry.name)

    @admin.display(description="Namespace")
    def short_namespace(self, entry: Split) -> str:
        return show.short(entry.namespace)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        dataset = _given(request, "dataset")
        named = {"namespace": dataset.namespace, "name": dataset.name} if dataset else {}
        return {**super().get_changeform_initial_data(request), **named}

    def save_model(self, request: HttpRequest, obj: Split, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        _warn_of_unknown(request, obj, obj.name)
        if any(obj.datasets[0] in merge.datasets for merge in Merge.objects.all()):
            messages.warning(request, "A merge still joins this name to another. Delete it under Merges.")
