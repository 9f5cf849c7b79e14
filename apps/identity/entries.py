"""Saving and deleting what administrators enter. The workers then settle the groups that it touches."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from apps.api.database import uuid_array
from apps.catalog import transactions
from apps.catalog.models import Dataset
from apps.core import ids
from apps.core.identity.rules import Rule
from apps.identity.marks import identity_lock, marks_on, marks_where
from apps.identity.models import AliasRule, Merge, Split

AnyEntry = AliasRule | Merge | Split


def entry_save(entry: AnyEntry) -> None:
    with transactions.work():
        # With the lock, no worker that read the old entries can take a mark that this fails to raise.
        identity_lock(wait=True)
        _mark([entry, *type(entry).objects.filter(pk=entry.pk)])
        entry.save()


def entries_add(entries: list[AnyEntry]) -> None:
    with transactions.work():
        identity_lock(wait=True)
        _mark(entries)
        for entry in entries:
            entry.save()


def entries_delete(entries: Iterable[AnyEntry]) -> None:
    with transactions.work():
        identity_lock(wait=True)
        _mark(entries := list(entries))
        for entry in entries:
            type(entry).objects.filter(pk=entry.pk).delete()


def matched_by(rule: Rule) -> QuerySet[Dataset]:
    condition = Q(pk__in=[])
    for start in rule.starts():
        condition |= Q(
            namespace_key=ids.namespace_id("dataset", start.namespace), name__startswith=start.name
        )
    return Dataset.objects.filter(condition, local_to=None, is_transient=False)


def _mark(entries: list[AnyEntry]) -> None:
    rules = [entry.rule for entry in entries if isinstance(entry, AliasRule)]
    marks_on(id for entry in entries if not isinstance(entry, AliasRule) for id in entry.datasets)
    if rules:
        # Any chain may pass through these rules, so every name that some rule matches is looked at again.
        rules += [each.rule for each in AliasRule.objects.all()]
        namespaces = {
            ids.namespace_id("dataset", start.namespace) for rule in rules for start in rule.starts()
        }
        marks_where("namespace_key = ANY(%s::uuid[])", uuid_array(namespaces))
