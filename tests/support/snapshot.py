"""The whole derived state, for comparing two ways of arriving at it."""

from django.db import connection

from apps.catalog.services import KINDS, table_of
from apps.core.records import Document

# A document's id is its hash, so those that matter are compared through the rows that refer to them.
DERIVED = [
    *(table_of(kind) for kind in KINDS if kind is not Document),
    "lineage_evidence",
    "lineage_hiddenevidence",
    "catalog_hidden",
]
OTHERS = [
    "catalog_document",
    "catalog_orphan",
    "lineage_createdtable",
    "lineage_parsedsql",
    "lineage_reliance",
    "lineage_mark",
    "lineage_checkpoint",
    "events_pending",
    "events_replay",
    "events_reject",
    "events_event",
]


def snapshot():
    with connection.cursor() as cursor:
        tables = {}
        for table in DERIVED:
            cursor.execute(f"SELECT to_jsonb(each)::text FROM {table} each")
            tables[table] = sorted(row[0] for row in cursor.fetchall())
    return tables


def forget_everything():
    with connection.cursor() as cursor:
        cursor.execute("; ".join(f"DELETE FROM {table}" for table in DERIVED + OTHERS))
