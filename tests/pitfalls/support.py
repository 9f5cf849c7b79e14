"""Ways to look everywhere: at every route, and in every table."""

import json
from functools import cache

from django.db import connection
from drf_spectacular.generators import SchemaGenerator

from apps.api.database import fetch
from scripts.fuzz.addresses import addresses
from tests.api.support import task_event
from tests.support.events import (
    dag_start,
    dataset,
    dataset_event,
    graph_event,
    job_event,
    sql_facet,
    with_columns,
)


@cache
def schema():
    return SchemaGenerator().get_schema(public=True)


def every_reply(api, most=1):
    """The text of what each GET route says about some things of each kind. None may be an error of ours."""
    replies = []
    for address in addresses(schema(), api.json, most):
        reply = api.get(address.path, address.query)
        assert reply.status_code < 500, address
        replies.append(reply.getvalue().decode(errors="replace"))
    return "\n".join(replies)


def every_row():
    """By table: its rows, as text."""
    tables = connection.introspection.table_names()
    return {table: [row for (row,) in fetch(f'SELECT each::text FROM "{table}" each')] for table in tables}


def estate_with(text):
    """A little of everything, with this text in each name and in all else that a producer words freely."""
    facets = {
        "schema": {"fields": [{"name": "id§", "type": "int§", "description": "§"}]},
        "ownership": {"owners": [{"name": "team§", "type": "§"}]},
        "tags": {"tags": [{"key": "tier§", "value": "§"}]},
        "documentation": {"description": "§"},
        "acme§": {"§": "§"},
    }
    source = dataset("a§", "db§", **facets, symlinks={"identifiers": [dataset("alias§", "other§")]})
    source["inputFacets"] = {"dataQualityAssertions": {"assertions": [{"assertion": "§", "column": "id§"}]}}
    target = with_columns("x§", **{"total§": ["b§.id§"]})
    failure = {"errorMessage": {"message": "§", "stackTrace": "at §"}}
    job_facets = sql_facet('INSERT INTO "y§" SELECT "id§" FROM "x§"') | {"jobType": {"jobType": "§"}} | facets
    events = [
        dag_start("dag§", 0, {"t§": ["u§"], "u§": []}, run=1),
        task_event("dag§", "t§", 1, inputs=[source, "b§"], outputs=[target, dataset("t/day=§", "s3://b")]),
        task_event("dag§", "u§", 2, inputs=["x§"], type="FAIL", run_facets=failure, job_facets=job_facets),
        graph_event(
            "p§", 3, [("r§", "w§")], {"r§": [source]}, {"w§": ["z§"]}, groups=[{"name": "g§"}], path="§"
        ),
        job_event("view§", 4, ["z§"], ["v§"]) | {"run": {"runId": "run§"}, "eventType": "§", "producer": "§"},
        dataset_event("z§", 5, **facets),
    ]
    written = json.dumps(events, ensure_ascii=False).replace('"etl"', '"etl§"')
    return json.loads(written.replace("§", json.dumps(text)[1:-1]))
