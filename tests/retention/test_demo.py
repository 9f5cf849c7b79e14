"""Retention with every table filled."""

from datetime import UTC, datetime

import pytest
from django.utils import timezone

from apps import demo
from apps.catalog.models import Dataset, Job, Run
from apps.dependencies.models import Switch, Waiver
from apps.events.dictionaries import dictionary_train_if_due
from apps.events.models import Dictionary, Event, Reject
from apps.events.services import drain
from apps.identity.entries import entry_save
from apps.identity.models import AliasRule, Merge, Split
from apps.lineage.models import Evidence, ManualEdge
from apps.lineage.services import manual_edge_changed
from tests.hiding.support import put
from tests.retention.support import assert_lasts, lasting, prune

NOW = datetime(2026, 3, 10, 14, 7, tzinfo=UTC)


@pytest.mark.pitfall("retention")
def test_the_demo_keeps_its_graph_and_every_page_still_opens(api, ingest):
    ingest(demo.events(NOW))
    dictionary_train_if_due()
    one, other, third = Dataset.objects.filter(merged_into=None, local_to=None).order_by("id")[:3]
    ends = {"source_namespace": one.namespace, "source_name": one.name, "target_namespace": other.namespace}
    entry_save(Merge(**ends, target_name=other.name))
    entry_save(Split(namespace=third.namespace, name=third.name))
    entry_save(AliasRule(source_namespace="postgres://old:5432", target_namespace=one.namespace))
    manual_edge_changed(ManualEdge.objects.create(**ends, target_name="entered").id)
    aside = Event.objects.exclude(run_id=None).order_by("id")[300]
    Reject.objects.create(event=aside, reason="An older version failed.", rejected_at=timezone.now())
    api.send({"eventTime": "never"})
    first, second = Job.objects.order_by("id")[:2]
    Switch(namespace=first.namespace, name=first.name, automatic=False).save()
    upstream = {"upstream_namespace": first.namespace, "upstream_name": first.name}
    Waiver(**upstream, downstream_namespace=second.namespace, downstream_name=second.name).save()
    assert put(api, id=str(Evidence.objects.exclude(job=None).earliest("id").job_id)).status_code == 200
    drain()
    expected, edges, stored = lasting(), api.edges(), Event.objects.count()

    report = prune(NOW, logs_days=0, events_days=0, runs_days=7)
    assert Event.objects.count() == stored - report.deleted.events < stored / 2
    assert Event.objects.filter(id=aside.id).exists() and Dictionary.objects.exists()
    assert api.edges() == edges
    for run in Run.objects.order_by("id")[:15]:
        for part in ("", "/facets", "/log", "/execution"):
            api.json(f"/api/runs/{run.id}{part}")
    for edge in api.edge_rows(since="2020-01-01")[::8]:
        api.json(f"/api/edges/{edge['id']}")
    assert_lasts(expected)
