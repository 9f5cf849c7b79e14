"""The stage that deletes documents which nothing refers to, and the SQL that was parsed from them.

Every document is listed as an orphan, and then struck off as scans find references to it. Whoever writes a
reference meanwhile strikes it off too (`apps.catalog.store.unknown`), so what is left can safely go.
"""

from uuid import UUID

from django.db import connection

from apps.api.database import fetch, uuid_array
from apps.catalog.models import Orphan
from apps.lineage.models import ALL_EVIDENCE
from apps.retention.passes import Pass, Place, after

BATCH_ROWS = 2000


def _within(*columns: str) -> str:
    """Ids are hashes, so one that equals a document's is that document's, in whichever field it stands."""
    text = f"concat({', '.join(columns)})"
    return f"""ARRAY(SELECT part::uuid FROM string_to_table({text}, '"') part
        WHERE length(part) = 36 AND part ~ '^[0-9a-f]{{8}}(-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}$')"""


def referrers(state: Pass) -> list[tuple[str, str, str]]:
    """Each table, the column to walk it by, and an array of the documents that one of its rows refers to."""
    return [
        ("catalog_job", "id", f"fragment_id || {_within('facets')}"),
        ("catalog_dataset", "id", f"schema_id || {_within('facets', 'widest_schema')}"),
        ("catalog_datasetschema", "dataset_id", "ARRAY[document_id]"),
        ("catalog_pipelineversion", "id", "ARRAY[id]"),
        (state.runs, "id", "ARRAY[sql_id, node_states_id]"),
        (state.observations, "run_id", "ARRAY[report_id]"),
        (state.definitions, "owner_id", "ARRAY[document_id]"),
        # References move from checkpoints to evidence, and never back.
        ("lineage_checkpoint", "owner_id", _within("state")),
        (ALL_EVIDENCE, "id", _within("explanation", "column_maps")),
        # The reports and graphs that were found above name SQL, schemas and column maps, which name nothing.
        (
            "catalog_document",
            "id",
            "CASE WHEN NOT EXISTS (SELECT FROM catalog_orphan WHERE id = referrer.id)"
            f" THEN CASE WHEN jsonb_typeof(body) = 'object' THEN {_within('body')} END END",
        ),
    ]


def documents_step(state: Pass) -> bool:
    place, scans = state.place, referrers(state)
    if place.number and not Orphan.objects.exists():
        return False
    if place.number > len(scans):
        _delete(state)
        return True
    table, key, _ = scans[place.number - 1] if place.number else ("catalog_document", "id", "")
    if place.number == 0 and place.after is None:
        Orphan.objects.all().delete()
    ahead = f"SELECT {key} FROM {table} referrer WHERE {after(key, place)} ORDER BY {key} LIMIT {BATCH_ROWS}"
    last = fetch(f"SELECT {key} FROM ({ahead}) ahead ORDER BY {key} OFFSET {BATCH_ROWS - 1}")
    up_to = f"{key} <= '{last[0][0]}'" if last else "true"
    rows = f"{table} referrer WHERE {after(key, place)} AND {up_to}"
    with connection.cursor() as cursor:
        if place.number == 0:
            cursor.execute(f"INSERT INTO catalog_orphan SELECT id FROM {rows}")
        else:
            cursor.execute(
                f"""
                DELETE FROM catalog_orphan WHERE id = ANY(ARRAY(
                    SELECT id FROM catalog_orphan
                    WHERE id = ANY(ARRAY(SELECT DISTINCT unnest({scans[place.number - 1][2]}) FROM {rows}))
                    ORDER BY id FOR UPDATE
                ))
                """
            )
    if last:
        place.after = last[0][0]
        return True
    if place.number == 0:
        state.stop_the_workers()  # A batch that began before the list was whole ends before the scans.
    state.place = Place(place.stage, number=place.number + 1)
    return True


def _delete(state: Pass) -> None:
    state.stop_the_workers()
    orphans: list[UUID] = list(Orphan.objects.order_by("id").values_list("id", flat=True)[:BATCH_ROWS])
    state.counts.documents += len(orphans)
    with connection.cursor() as cursor:
        given = [uuid_array(orphans)]
        cursor.execute("DELETE FROM catalog_orphan WHERE id = ANY(%s::uuid[])", given)
        if not state.prune.dry_run:
            cursor.execute("DELETE FROM catalog_document WHERE id = ANY(%s::uuid[])", given)
            cursor.execute("DELETE FROM lineage_parsedsql WHERE query_id = ANY(%s::uuid[])", given)
