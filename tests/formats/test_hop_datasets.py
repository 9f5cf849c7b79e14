"""What the importer makes of a project's connections, variables and file names."""

import json

import pytest

from apps.formats.hop.project import topics
from apps.formats.hop.project.locations import file_ref, mask_pattern
from tests.support.hop import WAREHOUSE, Read, chain, connection, node, project, read, variables, write, xml


def written(files=None, settings=None, info=None, **options):
    """Where a pipeline's one TableOutput writes."""
    writer = write("orders") | (settings or {})
    found = Read(project({"p.hpl": chain(writer, info=info)}) | (files or {}), **options)
    [name] = found.names("write orders", "outputs")
    return name


@pytest.mark.parametrize(
    ("plugin", "settings", "namespace", "name"),
    [
        ("POSTGRESQL", {}, WAREHOUSE, "dw.orders"),
        ("POSTGRESQL", {"attributes": {"PREFERRED_SCHEMA_NAME": "mart"}}, WAREHOUSE, "dw.mart.orders"),
        ("MARIADB", {}, "mysql://db.example:3306", "dw.orders"),
        ("MSSQLNATIVE", {"port": 14330}, "mssql://db.example:14330", "dw.orders"),
        ("H2", {"hostname": "", "databaseName": "/data/dw;PASSWORD=x"}, "h2:/data/dw", "orders"),
        (
            "GENERIC",
            {"hostname": "", "manualUrl": "jdbc:postgresql://u:p@h/crm?ssl=1"},
            "postgres://h:5432",
            "crm.orders",
        ),
        (
            "GENERIC",
            {"hostname": "", "manualUrl": "jdbc:sqlserver://h;databaseName=crm"},
            "mssql://h:1433",
            "crm.orders",
        ),
        (
            "ORACLE",
            {"hostname": "", "manualUrl": "jdbc:oracle:thin:u/p@//h:1522/crm"},
            "oracle://h:1522",
            "crm.orders",
        ),
        (
            "POSTGRESQL",
            {"hostname": "${HOST}", "port": "%%PORT%%"},
            "postgres://${HOST}:${PORT}",
            "dw.orders",
        ),
    ],
)
def test_a_table_is_named_as_the_sink_names_it(plugin, settings, namespace, name):
    assert written({"metadata/rdbms/dw.json": connection("dw", plugin, **settings)}) == (namespace, name)


def test_a_schema_may_stand_in_either_setting_and_quotes_keep_case():
    assert written(settings={"schema": "mart"})[1] == "dw.mart.orders"
    assert written(settings={"table": 'mart."Orders"'})[1] == 'dw.mart."Orders"'


def test_a_missing_connection_names_its_tables_and_is_reported():
    found = Read(project({"p.hpl": chain(write("orders", connection="gone"))}))
    assert found.names("write orders", "outputs") == [("hop://sales/gone", "orders")]
    assert found.topics[topics.CONNECTIONS] == ["gone"]


def test_variables_rank_as_in_hop():
    table = {"table": "${T}"}
    environment = {"dev.json": json.dumps(variables(T="${FROM}_environment", FROM="the"))}
    both = environment | project({}, T="project")

    def parameter(default):
        return {"parameters": {"parameter": {"name": "T", "default_value": default}}}

    assert written(environment, table)[1] == "dw.the_environment"
    assert written(both, table)[1] == "dw.project"
    assert written(both, table, variables={"T": "flag"})[1] == "dw.flag"
    assert written({}, table, parameter("default"))[1] == "dw.default"
    assert written(both, table, parameter("default"))[1] == "dw.project"
    assert written({}, table, parameter(""))[1] == "dw.${T}"
    assert written({}, table, parameter(""), variables={"T": "flag"})[1] == "dw.flag"


def test_environments_that_disagree_are_not_mixed():
    files = {f"env/{name}.json": json.dumps(variables(S="mart", T=name)) for name in ("dev", "prod")}
    table = {"table": "${S}.${T}"}
    assert written(files, table)[1] == "dw.mart.${T}"
    assert written(files, table, environments=("/sales/env/prod.json",))[1] == "dw.mart.prod"
    registered = {"name": "live", "configurationFiles": ["${PROJECT_HOME}/env/prod.json"]}
    config = {"hop-config.json": json.dumps({"projectsConfig": {"lifecycleEnvironments": [registered]}})}
    assert written(files | config, table)[1] == "dw.mart.prod"


def test_a_broken_environment_file_is_named_and_other_json_is_not():
    found = Read(project({"p.hpl": chain(write("x")), "dev.json": '{"variables": [],}', "data.json": "[1,"}))
    [remark] = found.topics[topics.ENVIRONMENTS]
    assert remark.startswith("Could not use sales/dev.json. The JSON is not valid at line 1")


def test_a_project_inherits_from_its_parent():
    files = {f"base/{name}": content for name, content in project({}, T="inherited").items()}
    files |= {
        "child/project-config.json": '{"parentProjectName": "base"}',
        "child/p.hpl": chain(write("${T}")),
    }
    assert Read(files).names("write ${T}", "outputs") == [(WAREHOUSE, "dw.inherited")]


def test_an_unresolved_variable_stays_in_the_name_and_becomes_a_pattern():
    found = Read(project({"p.hpl": chain(write("orders_${DAY}"))}))
    [dynamic] = found.node("write orders_${DAY}")["dynamic"]
    assert (dynamic["namespace"], dynamic["pattern"]) == (WAREHOUSE, "dw.orders_*")
    assert found.topics[topics.VARIABLES] == ["${DAY}"]


def test_variables_that_go_round_or_explode_end():
    assert written(project({}, A="${B}", B="x${A}"), {"table": "${A}"})[1] == "dw.x${A}"
    doubling = {f"V{level}": f"${{V{level + 1}}}" * 4 for level in range(19)}
    found = Read(project({"p.hpl": chain(write("${V0}"))}, **doubling))
    assert "variables expand to more than" in found.refused["p.hpl"]


@pytest.mark.parametrize(
    ("location", "namespace", "name"),
    [
        ("file:///data/../in//a.csv", "file", "/in/a.csv"),
        ("C:\\data\\a.csv", "file", "/C:/data/a.csv"),
        ("${DIR}/../a.csv", "file", "${DIR}/../a.csv"),
        ("s3a://lake/raw/a.csv", "s3://lake", "raw/a.csv"),
        ("wasbs://raw@acct/a.csv", "abfss://raw@acct", "/a.csv"),
        ("sftp://etl:p@ss/word@host:2222/in/a.csv", "sftp://host:2222", "/in/a.csv"),
        ("https://host:8080/users/a@b?key=1", "https://host:8080", "/users/a@b"),
        ("zip:file:///in/a.zip!/a.csv", "file", "/in/a.zip"),
    ],
)
def test_a_file_has_its_full_name(location, namespace, name):
    assert (file_ref(location).namespace, file_ref(location).name) == (namespace, name)


@pytest.mark.parametrize(
    ("mask", "pattern"),
    [
        (r"^a_\d{8}\.csv$", "a_*.csv"),
        (r".*\.(csv|txt)", "*.*"),
        ("a.csv", "a.csv"),
        ("a|b", "*"),
        ("ab?c", "a*c"),
    ],
)
def test_a_mask_becomes_a_pattern(mask, pattern):
    assert mask_pattern(mask) == pattern


def test_files_are_named_from_where_hop_runs():
    reader = node("in", "CSVInput", filename="${Internal.Entry.Current.Folder}/a.csv", filename_field="stale")
    writer = node(
        "out", "TextFileOutput", file={"name": "${PROJECT_HOME}/x", "extention": "txt", "add_date": True}
    )
    found = Read(project({"jobs/p.hpl": chain(reader, writer)}), variables={"PROJECT_HOME": "/opt/hop"})
    assert found.names("in", "inputs") == [("file", "/opt/hop/jobs/a.csv")]
    assert found.names("out", "outputs") == [("file", "/opt/hop/x.txt")]
    assert found.node("out")["dynamic"][0]["pattern"] == "/opt/hop/x*.txt*"


def test_a_reader_takes_the_files_that_are_listed_for_it_and_no_stale_one():
    lister = node("list", "GetFileNames", file={"name": ["/a", "/b"], "filemask": [r".*\.csv", r"one\.csv"]})
    renames = node("rename", "SelectValues", fields={"field": {"name": "filename", "rename": "f"}})
    builds = node(
        "build", "ReplaceString", fields={"field": {"in_stream_name": "filename", "out_stream_name": "f"}}
    )
    reader = node("in", "TextFileInput2", accept_filenames=True, accept_field="f", file={"name": "/stale"})

    renamed = Read({"p.hpl": chain(lister, renames, reader)})
    assert renamed.names("in", "inputs") == [("file", r"/a/.*\.csv"), ("file", "/b/one.csv")]
    assert renamed.names("list", "inputs") == []
    built = Read({"p.hpl": chain(lister, builds, reader)})
    assert (built.names("in", "inputs"), built.node("in")["dynamic"]) == (
        [],
        [{"role": "read", "kind": "file"}],
    )
    assert built.topics[topics.DYNAMIC] == ["in: The file that it reads is named at run time."]


def test_sql_comes_from_a_file_of_the_project_which_is_then_no_job():
    reader = read("a", sql_from_file="${PROJECT_HOME}/sql/q.sql", variables_active=True)
    files = {
        "p.hpl": chain(reader),
        "sql/q.sql": "SELECT id FROM ${T}".encode("utf-16"),
        "sql/other.sql": "SELECT 1",
    }
    found = Read(project(files, T="real"))
    assert found.names("read a", "inputs") == [(WAREHOUSE, "dw.real")]
    assert set(found.events) == {"p", "sql/other"}


@pytest.mark.pitfall("passwords")
def test_no_password_leaves_the_importer():
    nodes = [
        read("a", "SELECT * FROM dblink('${X}', '${API_TOKEN}', '${Y}') t", variables_active=True),
        node("get", "Rest", url="https://u:hunter2@api.example/v1?k=hunter2", httpPassword="hunter2"),
        node(
            "put", "TextFileOutput", file={"name": "sftp://u:hunter2@h/out"}, description="password=hunter2"
        ),
        node("run", "ExecSql", connection="dw", sql="CREATE USER u PASSWORD 'hunter2'"),
        node("set", "Constant", fields={"field": {"name": "key", "nullif": "hunter2"}}),
        node("plugin", "Homemade", anything="hunter2"),
    ]
    files = project({"p.hpl": chain(*nodes)}, X="hunter2", API_TOKEN="hunter2", Y="Encrypted hunter2")
    url = "jdbc:postgresql://h/dw?password=hunter2"
    files["metadata/rdbms/dw.json"] = connection(hostname="", manualUrl=url, password="${X}")
    found = Read(files)
    assert len(found.events["p"]["nodes"]) == len(nodes)
    assert "hunter2" not in json.dumps([found.events, found.topics])


def test_kettle_files_bring_their_own_connections():
    steps = [
        node("in", "CsvInput", filename="${Internal.Transformation.Filename.Directory}/a.csv"),
        node("join", "MergeJoin", step1="in", keys_1={"key": "id"}),
        write("x", connection="Old"),
    ]
    hops = [{"from": "IN", "to": "join", "enabled": "Y"}, {"from": "join", "to": "write x", "enabled": "Y"}]
    old = {
        "name": "old",
        "type": "MYSQL",
        "server": "h",
        "database": "d",
        "port": "-1",
        "password": "hunter2",
    }
    body = {"info": {"name": "Nightly"}, "connection": old, "order": {"hop": hops}, "step": steps}
    found = Read({"t.ktr": xml(transformation=body)})
    assert found.names("in", "inputs") == [("file", "/sales/a.csv")]
    assert found.names("write x", "outputs") == [("mysql://h:3306", "d.x")]
    assert found.events["Nightly"]["transitions"][0] == {"from": "in", "to": "join", "kind": "info"}


def test_a_schema_on_mysql_is_the_database():
    nodes = read("a", "SELECT * FROM dw.a JOIN b USING (id)"), write("x", schema="mart")
    files = {"p.hpl": chain(*nodes), "metadata/rdbms/dw.json": connection(plugin="MARIADB")}
    found = Read(project(files))
    names = found.names("read a", "inputs") + found.names("write x", "outputs")
    assert {name for _, name in names} == {"dw.a", "dw.b", "mart.x"}
