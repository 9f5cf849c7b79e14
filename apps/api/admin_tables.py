"""Admin pages for tables that are only read, and may hold millions of rows."""

from collections.abc import Callable
from functools import cached_property, reduce
from operator import or_
from typing import Any, TypeVar

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.core.paginator import Paginator
from django.db import connection
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest, HttpResponse

M = TypeVar("M", bound=Model)

MAX_LISTED = 1_000
"""A list counts and pages through no more rows than this, so that no page costs a pass over the table."""


class CappedPaginator(Paginator[Any]):
    object_list: QuerySet[Any]

    @cached_property
    def _found(self) -> int:
        # In the list's own order, so that the count reads the index that the pages read.
        return self.object_list.values("pk")[: MAX_LISTED + 1].count()

    @cached_property
    def count(self) -> int:
        return min(self._found, MAX_LISTED)

    @property
    def is_capped(self) -> bool:
        return self._found > MAX_LISTED

    @cached_property
    def estimate(self) -> str | None:
        """The planner's figure for the whole table, where that is what is listed."""
        if self.object_list.query.has_filters():
            return None
        with connection.cursor() as cursor:
            table = self.object_list.model._meta.db_table
            cursor.execute("SELECT reltuples::bigint FROM pg_class WHERE oid = %s::regclass", [table])
            (rows,) = cursor.fetchone()
        return f"{rows:,}" if rows > MAX_LISTED else None


class IndexedChangeList(ChangeList):
    def get_ordering(self, request: HttpRequest, queryset: QuerySet[Any]) -> list[Any]:
        """Only the declared order has an index, so one asked for in the address is ignored."""
        return list(self.model_admin.get_ordering(request))


class ReadOnlyAdmin(admin.ModelAdmin[M]):
    """Give `ordering` an index, and end it with a unique column."""

    change_list_template = "admin/headwater/change_list.html"
    change_form_template = "admin/headwater/change_form.html"
    paginator = CappedPaginator
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ()
    about = ""
    """Shown above the list."""
    open_to_editors = True

    class Media:
        css = {"all": ["headwater/admin.css"]}

    def search(self, rows: QuerySet[M], term: str) -> QuerySet[M]:
        """Where a large table is searched, override this to go through an index."""
        fields = (Q(**{f"{field}__icontains": term}) for field in self.search_fields)
        return rows.filter(reduce(or_, fields, Q()))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[M], search_term: str
    ) -> tuple[QuerySet[M], bool]:
        term = search_term.strip()
        return self.search(queryset, term) if term else queryset, False

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return IndexedChangeList

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        title = str(self.opts.verbose_name_plural).capitalize()
        return super().changelist_view(request, {"title": title, **(extra_context or {})})

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False


class RetryAdmin(ReadOnlyAdmin[M]):
    """For work that was set aside."""

    change_form_template = "admin/headwater/retry_form.html"
    actions = ["retry"]
    retry_rows: Callable[[QuerySet[M]], int]

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(f"{self.opts.app_label}.change_{self.opts.model_name}")

    @admin.action(description="Retry selected %(verbose_name_plural)s", permissions=["retry"])
    def retry(self, request: HttpRequest, rows: QuerySet[M]) -> None:
        count = self.retry_rows(rows)
        self.message_user(request, f"Queued {count:,} again. Whatever fails again comes back to this list.")
