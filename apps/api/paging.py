"""Keyset paging: a page starts after the last row of the one before, so its cost does not grow with depth."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, TypeVar

import msgspec
from django.db.models import F, Func, Model, QuerySet, TextField, Value
from django.db.models.lookups import GreaterThan, LessThan
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from apps.core.ids import DAWN, DUSK

T = TypeVar("T")
M = TypeVar("M", bound=Model)


class Page(msgspec.Struct, Generic[T]):
    results: list[T]
    next: str | None


@dataclass(frozen=True)
class Pager:
    request: Request
    limit: int
    cursor: str | None

    def after(self, *types: type) -> tuple[Any, ...] | None:
        """The key of the previous page's last row."""
        if self.cursor is None:
            return None
        try:
            key = msgspec.json.decode(urlsafe_b64decode(self.cursor + "=="), type=tuple[types])  # type: ignore[valid-type]
            usable = all(map(_storable, key))
        except (ValueError, TypeError, msgspec.MsgspecError):
            usable = False
        if not usable:
            raise ValidationError({"cursor": "This is not a cursor of this list. Follow a page's `next`."})
        return tuple(key)

    def cut(self, rows: Sequence[T], key: Callable[[T], Sequence[object]]) -> tuple[list[T], str | None]:
        """A page and its `next`, given up to `limit + 1` rows."""
        if len(rows) <= self.limit:
            return list(rows), None
        cursor = urlsafe_b64encode(msgspec.json.encode(key(rows[self.limit - 1]))).decode().rstrip("=")
        url = replace_query_param(self.request.build_absolute_uri(), "cursor", cursor)
        return list(rows[: self.limit]), url

    def window(self, rows: QuerySet[M], *, descending: bool = False, **key: Any) -> list[M]:
        """The page's rows and one more, in the order of `key`: the type of each column, together unique."""
        if after := self.after(*key.values()):
            # A row comparison, unlike its expansion into ORs, is a single index seek.
            beyond = LessThan if descending else GreaterThan
            rows = rows.filter(beyond(_row(*map(F, key)), _row(*map(Value, after))))
        return list(
            rows.order_by(*(f"-{column}" if descending else column for column in key))[: self.limit + 1]
        )

    def page(self, rows: QuerySet[M], *, descending: bool = False, **key: Any) -> tuple[list[M], str | None]:
        """A page of `rows` and its `next`."""
        found = self.window(rows, descending=descending, **key)
        return self.cut(found, lambda row: [getattr(row, column) for column in key])


def _row(*values: Any) -> Func:
    return Func(*values, function="ROW", output_field=TextField())


def _storable(value: object) -> bool:
    if isinstance(value, datetime):
        # Ours are in UTC, and Postgres does not take every offset.
        return DAWN <= value <= DUSK and not value.utcoffset()
    if isinstance(value, int):
        return abs(value) < 2**63
    return "\0" not in str(value)
