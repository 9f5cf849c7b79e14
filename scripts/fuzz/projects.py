"""Hop projects and DolphinScheduler exports that use much of what their readers know."""

import json
from datetime import UTC, datetime
from typing import Any

from apps.formats.definitions.contract import Context, Options, Unusable
from apps.formats.definitions.importing import format_in, read_definitions
from apps.formats.definitions.uploads import Upload
from scripts.fuzz.mutation import Case
from tests.support import dolphinscheduler as ds
from tests.support.hop import chain, node, pipeline, workflow, write, zipped
from tests.support.hop import read as table


def read(case: Case) -> list[bytes]:
    """The events that an upload of these files gives."""
    upload = Upload()
    try:
        upload.add("sales.zip", case["sales.zip"] if "sales.zip" in case else zipped(case, method=0))
    except Unusable:
        return []
    files = [each for each in upload.files if format_in(upload, each.path)]
    context = Context(upload, Options(), lambda jobs: {})
    return [each.body for each in read_definitions(files, context, datetime(2026, 3, 1, tzinfo=UTC)).changed]


def _calls(name: str, kind: str, file: str, **settings: Any) -> Any:
    return node(name, kind, filename=f"${{PROJECT_HOME}}/{file}", **settings)


def _renaming(parent: str, child: str) -> dict[str, Any]:
    return {"mapping": {"connector": {"parent": parent, "child": child}}}


_SCRIPT = "CREATE TEMP TABLE t AS SELECT id FROM ${T}; INSERT INTO x SELECT id FROM t"
_KEY = {"name": "id", "field": "id"}
_FIELDS = {"field": [{"name": "id", "rename": "key"}, {"name": "amount"}]}
_MASKED = {"name": "${PROJECT_HOME}/in", "filemask": r"a_\d+\.csv", "extention": "txt", "add_date": True}
_PASSED = {"parameter": {"name": "T", "value": "x"}}

HOP = [
    {
        "p.hpl": pipeline(
            [
                table("a", "SELECT id, price AS amount FROM a WHERE day = ?", lookup="read b"),
                table("b"),
                node("join", "MergeJoin", transform1="read a", transform2="read b", keys_1={"key": "id"}),
                node("look", "DBLookup", connection="dw", lookup={"table": "c", "key": _KEY}),
                _calls("map", "SimpleMapping", "child.hpl", mappings={"input": _renaming("amount", "value")}),
                node("save", "InsertUpdate", connection="dw", lookup={"table": "x", "key": _KEY}),
            ],
            "read b > join",
            "read a > join > look > map > save",
        ),
        "child.hpl": chain(
            node("in", "MappingInput"),
            node("add", "Calculator", calculation={"field_name": "twice", "field_a": "value"}),
            node("out", "MappingOutput"),
        ),
    },
    {
        "p.hpl": chain(
            node("in", "TextFileInput2", file=_MASKED, fields=_FIELDS, GUI={"xloc": 1, "yloc": 2}, copies=2),
            node("pick", "SelectValues", fields=_FIELDS),
            _calls("run", "PipelineExecutor", "child.hpl", result_rows_target_transform="out"),
            node("out", "TextFileOutput", file=_MASKED, fields=_FIELDS),
            node("sql", "ExecSql", connection="dw", sql=_SCRIPT),
            _calls("inject", "MetaInject", "child.hpl", source_transform="given"),
        ),
        "child.hpl": chain(node("given", "RowsFromResult"), write("${T}"), node("keep", "RowsToResult")),
        "k.hpl": chain(
            node("in", "KafkaConsumer", directBootstrapServers="k", topic="t", pipelinePath="p.hpl")
        ),
    },
    {
        "w.hwf": workflow(
            [
                node("set", "SET_VARIABLES", fields={"field": {"variable_name": "T", "variable_value": "c"}}),
                _calls("use", "PIPELINE", "use.hpl", parameters=_PASSED),
                _calls("again", "WORKFLOW", "w.hwf"),
                node("sql", "SQL", connection="dw", sql=_SCRIPT),
                node("file", "SQL", connection="dw", sqlfromfile=True, sqlfilename="${PROJECT_HOME}/s.sql"),
                node("copy", "COPY_FILES", fields={"field": {"source_filefolder": "/in", "wildcard": ".*"}}),
            ]
        ),
        "use.hpl": chain(table("${T}", variables_active=True), write("${T}_copy")),
        "s.sql": _SCRIPT,
    },
]

_SQOOP = """day=`date -d '-1 day' +%Y%m%d`; URL=jdbc:mysql://db/shop
sqoop import --connect "$URL" --query 'select id from a_${day} where $CONDITIONS' --hive-import --hive-table a
sqoop export --connect $URL --table kpi --export-dir /user/hive/warehouse/ads.db/kpi/dt=$day"""
_DATAX = {
    "reader": {
        "parameter": {"column": ["x"], "connection": [{"table": ["a"], "jdbcUrl": ["jdbc:mysql://h/d"]}]}
    },
    "writer": {
        "parameter": {"defaultFS": "hdfs://nn", "path": "/wh/o.db/a/dt=${dt}", "column": [{"name": "y"}]}
    },
}
_FORM = {"dsType": "MYSQL", "dataSource": 1, "dtType": "HIVE", "dataTarget": "2", "targetTable": "b"}
_SWITCH = {"dependTaskList": [{"condition": "${n} > 1", "nextNode": ds.code("w/a")}], "nextNode": [0]}
_TASKS = [
    ds.load("a", "raw_${dt}", preStatements=["TRUNCATE a"], localParams=ds.parameters(n="$[yyyyMMdd-1]")),
    ds.load("b", "a", "far"),
    ds.task("sqoop", "SQOOP", jobType="CUSTOM", customShell=_SQOOP),
    ds.task("datax", "DATAX", customConfig=1, json=json.dumps({"job": {"content": [_DATAX]}})),
    ds.task("form", "DATAX", sql="SELECT id AS k FROM a", **_FORM),
    ds.task("hive", "HIVECLI", hiveSqlScript="SET hivevar:t=a; USE dw; INSERT INTO c SELECT * FROM ${t}"),
    ds.task("switch", "SWITCH", switchResult=_SWITCH),
    ds.conditions("if", "w", "a", "b"),
    ds.task("sub", "SUB_PROCESS", processDefinitionCode=ds.code("v")),
    ds.dependent("wait", [ds.item("v", "near")]),
]
_SOURCE = {
    "id": 1,
    "name": "d",
    "type": "MYSQL",
    "connectionParams": '{"jdbcUrl": "jdbc:mysql://db:3306/shop"}',
}

DOLPHINSCHEDULER = [
    {
        "export.json": json.dumps(
            [
                ds.workflow(
                    "w", _TASKS, "switch > a", "wait > if > b", version=version, crontab="0 0 2 * * ? *"
                ),
                ds.workflow("v", [ds.load("near"), ds.load("far", "near")], version=version, dt="2026"),
            ]
        ),
        "datasources.json": json.dumps({"data": {"totalList": [_SOURCE]}}),
    }
    for version in ("1.3", "2.0", "3.2", "3.3")
]
