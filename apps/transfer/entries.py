"""What people entered, to and from the lines of an export."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from apps.catalog import transactions
from apps.catalog.models import Hiding
from apps.core.ids import DAWN
from apps.dependencies.models import Switch, Waiver
from apps.events.waking import wake_workers
from apps.formats.files import records
from apps.formats.files.records import AnyEntry
from apps.formats.redaction import redact_text
from apps.hiding.services import hidings_add
from apps.identity.entries import entries_add
from apps.identity.marks import identity_lock
from apps.identity.models import AliasRule, Merge, Split
from apps.lineage.models import ManualEdge, Mark


class Kind(NamedTuple):
    model: Any
    subject: tuple[str, ...]
    """The fields that say what an entry is about. A server has one entry for each."""


_ENDS = ("source_namespace", "source_name", "source_job", "target_namespace", "target_name", "target_job")
_TASKS = ("upstream_namespace", "upstream_name", "downstream_namespace", "downstream_name")

KINDS: dict[type[AnyEntry], Kind] = {
    records.ManualEdgeEntry: Kind(ManualEdge, ("id",)),
    records.AliasRuleEntry: Kind(AliasRule, ("source_namespace", "source_prefix")),
    records.MergeEntry: Kind(Merge, _ENDS),
    records.SplitEntry: Kind(Split, ("namespace", "name")),
    records.SwitchEntry: Kind(Switch, ("namespace", "name")),
    records.WaiverEntry: Kind(Waiver, _TASKS),
    records.HidingEntry: Kind(Hiding, ("kind", "namespace", "name", "job")),
}


class EntriesReceipt(Struct):
    """`kept` are the places in the list of entries for which the server has another, which it keeps."""

    added: int
    unchanged: int
    kept: list[int]


def stored_entries(kinds: Iterable[type[AnyEntry]] = KINDS) -> Iterator[AnyEntry]:
    for kind in kinds:
        for row in KINDS[kind].model.objects.order_by("pk").values(*kind.__struct_fields__):
            yield kind(**row)


def entries_import(entries: list[AnyEntry]) -> EntriesReceipt:
    """Adds those that are new, and changes none."""
    entries = list(map(_redacted, entries))
    with transactions.work():
        identity_lock(wait=True)  # Also keeps two imports from adding the same entry.
        known = defaultdict(list)
        for each in stored_entries({type(entry) for entry in entries}):
            known[_subject(each)].append(each)
        new, kept = [], []
        for place, entry in enumerate(entries):
            rivals = known[_subject(entry)]
            # Two people may have entered the same merge or split, and those cannot disagree.
            may_repeat = isinstance(entry, records.MergeEntry | records.SplitEntry)
            if entry not in rivals and (may_repeat or not rivals):
                rivals.append(entry)
                new.append(entry)
            elif entry not in rivals:
                kept.append(place)
        _add(new)
    wake_workers()
    return EntriesReceipt(len(new), len(entries) - len(new) - len(kept), kept)


def _redacted(entry: AnyEntry) -> AnyEntry:
    """An export holds no passwords, but a file may have been edited or made by hand."""
    texts = {field: value for field, value in asdict(entry).items() if isinstance(value, str)}
    safe = {field: redact_text(text, "note" if field == "note" else "name") for field, text in texts.items()}
    return replace(entry, **safe)


def _subject(entry: AnyEntry) -> tuple[object, ...]:
    return type(entry), *(getattr(entry, field) for field in KINDS[type(entry)].subject)


def _add(entries: list[AnyEntry]) -> None:
    """Names are taken as they are. They were made exact where they were first entered."""
    rows = [KINDS[type(entry)].model(**asdict(entry)) for entry in entries]
    entries_add([row for row in rows if isinstance(row, AliasRule | Merge | Split)])
    for row in rows:
        if isinstance(row, ManualEdge):
            row.save()
            Mark.objects.create(cause=Mark.Cause.OWNER, subject_id=row.id, since=DAWN)
        elif isinstance(row, Switch | Waiver):
            changed_at = row.changed_at  # Saving sets it to now.
            row.save()
            type(row).objects.filter(id=row.id).update(changed_at=changed_at)
        elif isinstance(row, Hiding):
            row.id = Hiding.of(row.kind, row.namespace, row.name, row.job).id
    hidings_add([row for row in rows if isinstance(row, Hiding)])
