"""Pruning in the test's process, and what it must leave as it is."""

import json
import os
import re
from datetime import datetime, timedelta
from uuid import NAMESPACE_OID, uuid5

from django.db import connection

from apps.api.database import fetch
from apps.events import log
from apps.events.models import Event
from apps.events.replaying import replay
from apps.events.services import drain
from apps.formats.envelope import seal
from apps.lineage.deriving import estate
from apps.lineage.models import Checkpoint, Mark
from apps.retention import services
from apps.retention.models import Prune
from apps.retention.replies import PruneRequest
from apps.retention.selectors import report_of
from tests.support.events import DAY, at
from tests.support.snapshot import forget_everything, snapshot

IS_THOROUGH = "ESTATE_SEEDS" in os.environ

OF_RUNS = {"catalog_run", "catalog_rundataset", "catalog_observation", "catalog_definition"}


def day(number):
    return datetime.fromisoformat(at(number * DAY))


def start(now, **request):
    prune = services.prune_start(PruneRequest(**request))
    Prune.objects.filter(id=prune.id).update(started_at=now)
    return prune


def finish(prune, problems=0):
    while services.prune_step():
        pass
    drain()
    prune.refresh_from_db()
    report = report_of(prune)
    assert report.finished_at
    assert report.problem_count == problems, report.problems
    return report


def prune(now, **request):
    """A whole pass, as if the clock said `now`."""
    return finish(start(now, **request))


def kept(report):
    return {each.reason.value: each.runs for each in report.kept}


def lasting(since=None):
    """Every row that is not a run's, latest runs, and the evidence that is current or was `since`."""
    assert not Mark.objects.exists(), list(Mark.objects.values_list("error"))
    tables = {table: rows for table, rows in snapshot().items() if table not in OF_RUNS}
    evidence = [json.loads(row) for row in tables["lineage_evidence"]]

    def is_current(closed_at):
        return closed_at is None or (since is not None and datetime.fromisoformat(closed_at) > since)

    tables["lineage_evidence"] = [
        row | {"column_maps": [each for each in row["column_maps"] or () if is_current(each[2])]}
        for row in evidence
        if is_current(row["closed_at"])
    ]
    tables["lineage_evidence"].sort(key=lambda row: row["id"])
    tables["latest runs"] = fetch(
        "SELECT DISTINCT ON (job_id) id, state FROM catalog_run ORDER BY job_id, seen_at DESC, id DESC"
    )
    return tables


def derive_from_scratch():
    """With no checkpoint, and no document remembered that the database may have lost."""
    estate._texts = type(estate._texts)(16 * 2**20)
    Checkpoint.objects.all().delete()
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO lineage_mark (cause, subject_id, since)"
            " SELECT 'owner', id, '0001-01-02' FROM catalog_job"
        )
    drain()


def replay_whole():
    replay()
    drain()


def export_and_import():
    bodies = [log.event_json(event) for event in Event.objects.order_by("id")]
    forget_everything()
    log.events_append([seal(body) for body in bodies])
    drain()


def assert_same(found, expected):
    for table, rows in expected.items():
        was, now = set(map(str, rows)), set(map(str, found[table]))
        assert was == now, f"{table} lost {sorted(was - now)[:3]} and gained {sorted(now - was)[:3]}"


def assert_lasts(expected, since=None):
    """As it stands, and replayed."""
    assert_same(lasting(since), expected)
    if IS_THOROUGH:
        derive_from_scratch()
        assert_same(lasting(since), expected)
    replay_whole()
    assert_same(lasting(since), expected)


_TIME = re.compile(r"\d{4}-\d\d-\d\d(?=[T ]\d\d:\d\d)")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def days_later(events, days):
    """A recording as it would be so much later: with other times and run ids, wherever they stand."""
    runs = {event["run"]["runId"] for event in events if event.get("run")}
    text = json.dumps(events)
    runs |= set(re.findall(r'"runId": "([^"]+)"', text))
    text = _UUID.sub(lambda id: str(uuid5(NAMESPACE_OID, f"{id[0]}{days}")) if id[0] in runs else id[0], text)
    text = _TIME.sub(lambda date: str((datetime.fromisoformat(date[0]) + timedelta(days)).date()), text)
    return json.loads(text)
