"""Whoever adds a model, or a field of an entry, has to decide whether an export holds it."""

from typing import get_args

from django.apps import apps

from apps.catalog.services import KINDS as RECORDS
from apps.catalog.services import table_of
from apps.formats.files.records import AnyEntry
from apps.transfer.entries import KINDS

NOT_ENTERED = {
    "the events themselves": "events_event",
    "derived from events and entries": """
        catalog_hidden lineage_evidence lineage_hiddenevidence lineage_checkpoint lineage_createdtable
        lineage_parsedsql lineage_reliance events_reject
    """,
    "a server's own bookkeeping": """
        events_attempt events_dictionary events_pending events_refusal events_replay events_tally lineage_mark
    """,
    "how far retention has got": "catalog_orphan retention_prune retention_pretended",
}
WORKED_OUT_AGAIN = {"id", "upstream_id", "downstream_id"}


def test_every_model_is_exported_or_has_a_reason_not_to_be():
    own = {
        model._meta.db_table
        for model in apps.get_models()
        # Users, tokens and whatever else guards a server stay with it.
        if model.__module__.startswith("apps.") and model._meta.app_label != "accounts"
    }
    exported = {kind.model._meta.db_table for kind in KINDS.values()}
    left_out = {*map(table_of, RECORDS), *" ".join(NOT_ENTERED.values()).split()}
    assert own == exported | left_out, "If people enter it, add it to records.py and to KINDS."


def test_an_entry_has_every_field_of_its_model():
    assert set(KINDS) == set(get_args(AnyEntry))
    for entry, kind in KINDS.items():
        fields = {field.attname for field in kind.model._meta.fields}
        assert fields - WORKED_OUT_AGAIN == set(entry.__struct_fields__) - WORKED_OUT_AGAIN
