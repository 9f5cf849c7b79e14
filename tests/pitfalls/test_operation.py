import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from apps.api.database import fetch
from apps.events import services
from tests.api.support import dataset_id, edge_id, job_id, task_event
from tests.support.events import JOBS, dag_start, dataset, run_event, run_id, with_columns
from tests.support.ingest import Api
from tests.support.snapshot import DERIVED

JOB_COUNT = int(os.environ.get("ESTATE_JOBS", 4500))
MOST_ROWS = 400
"""For an answer of about five things. It is the same for any number of jobs."""

SMALL_ANSWERS = [
    *(f"/api/{each}?limit=5" for each in ("datasets", "jobs", "pipelines", "runs", "edges", "events")),
    *(f"/api/{each}?limit=5&namespace={JOBS}" for each in ("jobs", "runs")),
    *(f"/api/{each}?limit=5&top_level=true" for each in ("jobs", "runs")),
    *(f"/api/{each}?id={dataset_id('x')}" for each in ("lineage", "impact", "causes", "reruns")),
    *(f"/api/{each}?namespace={JOBS}&name=dag" for each in ("pipelines/graph", "dependencies", "readiness")),
    f"/api/lineage?namespace={dataset('x')['namespace']}&name=x",
    f"/api/lineage?job={job_id('dag')}",
    f"/api/lineage?run={run_id(1)}",
    f"/api/columns/lineage?id={dataset_id('x')}&column=id",
    f"/api/edges/{edge_id('a', 'x')}",
    f"/api/datasets/{dataset_id('x')}",
    f"/api/jobs/{job_id('dag')}",
    f"/api/runs/{run_id(1)}",
    "/api/status",
]


def copy_estate(times):
    """Copies every row under new ids and names, in the same namespaces. Sending events would take minutes."""
    with connection.cursor() as cursor:
        for table in {*DERIVED, "events_event"} - {"catalog_namespace"}:
            columns = fetch(
                "SELECT column_name, data_type FROM information_schema.columns"
                " WHERE table_name = %s AND is_generated = 'NEVER' AND is_identity = 'NO'",
                [table],
            )
            names = ", ".join(f'"{name}"' for name, _ in columns)
            values = ", ".join(_copied(*column) for column in columns)
            cursor.execute(
                f"INSERT INTO {table} ({names}) SELECT {values} FROM {table}, generate_series(1, {times}) n"
            )
            cursor.execute(f"ANALYZE {table}")


def _copied(column, kind):
    if kind == "uuid" and column != "namespace_key":
        return f"md5({column}::text || n)::uuid"
    if kind.startswith("timestamp"):
        return f"{column} - n * interval '1 minute'"
    return "n || name" if column == "name" else f'"{column}"'


def rows_read():
    """By table or index: what this transaction's scans have been given so far."""
    sql = """
        SELECT relname, pg_stat_get_xact_tuples_returned(oid) FROM pg_class
        WHERE relnamespace = 'public'::regnamespace
    """
    return Counter(dict(fetch(sql)))


@pytest.mark.pitfall("cost")
def test_a_small_answer_reads_few_rows_of_a_large_estate(api, ingest):
    with connection.cursor() as cursor:
        # New files, so that the rollback also takes back the planner's figures and leaves no dead rows.
        cursor.execute(f"TRUNCATE {', '.join(DERIVED)}, events_event CASCADE")
        cursor.execute("SET LOCAL max_parallel_workers_per_gather = 0")  # Their rows would not be counted.
    ingest(
        dag_start("dag", 0, {"t": ["u"], "u": []}, run=1),
        task_event("dag", "t", 1, inputs="a", outputs=[with_columns("x", id=["a.id"])]),
        task_event("dag", "u", 2, inputs="x", outputs="y", type="FAIL"),
    )
    copy_estate(JOB_COUNT // 3)
    costs = {}
    for address in SMALL_ANSWERS:
        before = rows_read()
        api.json(address)
        costs[address] = rows_read() - before
    print(*(f"{cost.total():6} {address}" for address, cost in costs.items()), sep="\n")
    assert {address: cost.most_common(3) for address, cost in costs.items() if cost.total() > MOST_ROWS} == {}
    assert all(costs.values()), "Postgres counted nothing."


@pytest.mark.pitfall("parallel-ingest")
@pytest.mark.django_db(transaction=True)
def test_a_worker_in_mid_batch_holds_up_neither_senders_nor_other_jobs_of_its_namespace(api, ingest):
    def meanwhile():
        try:
            # Any wait for a lock is an error, and would have been for as long as the other is open.
            fetch("SELECT set_config('lock_timeout', '1s', false)")
            assert Api().send(run_event("k", 1, "b", "y")).status_code == 200
            services.drain()
            assert Api().send(run_event("j", 2, "a", "x")).status_code == 200
            return Api().edges()
        finally:
            connection.close()

    ingest(run_event("first", 0, "c"))
    api.send(run_event("j", 1, "a", "x"))
    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        services.drain()
        assert pool.submit(meanwhile).result() == {"b>y": "sole"}
    services.drain()
    assert api.edges() == {"a>x": "sole", "b>y": "sole"}
