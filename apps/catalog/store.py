"""Writes records to their tables, a set at a time.

Rows travel as one JSON array per statement. Every worker takes tables in the same order and rows in key
order, which is what keeps concurrent batches from deadlocking.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

import msgspec
from django.db import connection

from apps.api.database import uuid_array
from apps.core.merging import Record, Stamped, key_of, rules_of

R = TypeVar("R", bound=Record)
T = TypeVar("T")


class Change(NamedTuple):
    before: Any
    """None for a new row."""
    after: Any


def select(kind: type[T], sql: str, parameters: Any = ()) -> list[T]:
    """The rows of a query as structs. Postgres writes the JSON and msgspec reads it, both at C speed."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT to_json(found)::text FROM ({sql}) found", parameters)
        lines = "\n".join([row[0] for row in cursor.fetchall()])
    return msgspec.json.Decoder(kind).decode_lines(lines)


def as_json(rows: Iterable[object]) -> str:
    return msgspec.json.encode(list(rows)).decode()


def documents(wanted: Collection[UUID]) -> dict[UUID, str]:
    """The JSON text of each document."""
    with connection.cursor() as cursor:
        sql = "SELECT id, body::text FROM catalog_document WHERE id = ANY(%s::uuid[])"
        cursor.execute(sql, [uuid_array(wanted)])
        return dict(cursor.fetchall())


# Documents are the first rows that a batch takes, so these locks come in one order for everyone.
_SPARE = """
    WITH spared AS (DELETE FROM catalog_orphan WHERE id = ANY(ARRAY(
        SELECT id FROM catalog_orphan WHERE id = ANY(%(ids)s::uuid[]) ORDER BY id FOR UPDATE
    )))
"""


def unknown(table: str, rows: Sequence[R]) -> list[R]:
    """The rows whose id is not in the table. Asking first spares sending large rows that repeat.

    A document that is asked for is about to be referred to, so retention is told to leave it.
    """
    if not rows:
        return []
    with connection.cursor() as cursor:
        cursor.execute(
            (_SPARE if table == "catalog_document" else "")
            + "SELECT place FROM unnest(%(ids)s::uuid[]) WITH ORDINALITY given (id, place)"
            f" WHERE (SELECT true FROM {table} WHERE id = given.id) IS NULL",
            {"ids": uuid_array(map(attrgetter("id"), rows))},
        )
        return [rows[place - 1] for (place,) in cursor.fetchall()]


def merge(table: str, rows: Sequence[R], maybe_new: Sequence[R]) -> list[Change]:
    """Merges rows, given in key order, into a table, and returns each as it was and is.

    Those not in `maybe_new` were seen there a moment ago. Rows that can never change are returned only when
    new.
    """
    if not rows:
        return []
    kind = type(rows[0])
    key = key_of(kind)
    existing = {key(row): row for row in rows}
    changes = [Change(None, existing.pop(key(found))) for found in _insert(table, maybe_new)]
    if not existing or not (rules_of(kind) or issubclass(kind, Stamped)):
        return changes

    updates = []
    for before in _lock(table, list(existing.values())):
        after = msgspec.structs.replace(before)
        after.absorb(existing.pop(key(before)))
        changes.append(Change(before, after))
        if before != after:
            updates.append(after)
    _update(table, updates)
    # What is left was deleted between the statements, as a dataset that no event had named can be.
    left = list(existing.values())
    return changes + merge(table, left, left)


def _insert(table: str, rows: Sequence[Record]) -> list[Any]:
    """Returns the keys of those that were new."""
    if not rows:
        return []
    kind = type(rows[0])
    columns = _names(kind.__struct_fields__)
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH new AS (INSERT INTO {table} ({columns}) SELECT {columns} FROM {_given(table)}"
            f" ON CONFLICT DO NOTHING RETURNING {_names(kind.KEY)})"
            " SELECT coalesce(json_agg(new), '[]')::text FROM new",
            [as_json(rows)],
        )
        return _keys_decoder(kind).decode(cursor.fetchone()[0])


def _lock(table: str, rows: Sequence[R]) -> list[R]:
    kind = type(rows[0])
    # A lateral join makes each lookup use the key's index, whatever the planner thinks of a new table.
    match = " AND ".join(f'stored."{field}" = given."{field}"' for field in kind.KEY)
    return select(
        kind,
        f"SELECT locked.* FROM {_given(table)} given, LATERAL (SELECT {_names(kind.__struct_fields__)}"
        f" FROM {table} stored WHERE {match} FOR NO KEY UPDATE) locked",
        [as_json({field: getattr(row, field) for field in kind.KEY} for row in rows)],
    )


def _update(table: str, rows: Sequence[Record]) -> None:
    """The rows are locked. An upsert finds each by its key's index, where a join might scan the table."""
    if not rows:
        return
    kind = type(rows[0])
    columns = _names(kind.__struct_fields__)
    changing = [field for field in kind.__struct_fields__ if field not in kind.KEY]
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({columns}) SELECT {columns} FROM {_given(table)}"
            f" ON CONFLICT ({_names(kind.KEY)})"
            f" DO UPDATE SET ({_names(changing)}) = ROW({_names(changing, 'excluded.')})",
            [as_json(rows)],
        )


def _given(table: str) -> str:
    return f"json_populate_recordset(NULL::{table}, %s::json)"


@cache
def _keys_decoder(kind: type[Record]) -> msgspec.json.Decoder[list[Any]]:
    fields = [(each.name, each.type) for each in msgspec.structs.fields(kind) if each.name in kind.KEY]
    return msgspec.json.Decoder(list[msgspec.defstruct("Key", fields)])  # type: ignore[misc]


def _names(columns: Iterable[str], prefix: str = "") -> str:
    return ", ".join(f'{prefix}"{column}"' for column in columns)
