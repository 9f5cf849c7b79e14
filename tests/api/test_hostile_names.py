"""Hostile names stay text in what the server and the commands export."""

import ast
import csv
import io
import json
import re

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from apps.api.spreadsheets import as_csv
from lineage_site.commands.checking.writing import MARKDOWN, TEXT
from lineage_site.commands.importing.command import import_command
from lineage_site.terminal import printable
from tests.support import dolphinscheduler, hostile

ALL = [*hostile.NAMES, hostile.WORST]
each_name = pytest.mark.parametrize("name", ALL, ids=range(len(ALL)))
CYPHER_STRING = re.compile(r"'(?:[^'\\]|\\.)*'")


def formulas(text):
    """The cells that a spreadsheet would run, whichever separator its locale has."""
    readers = [csv.reader(io.StringIO(text, newline=""), delimiter=each) for each in ",;\t"]
    return [cell for rows in readers for row in rows for cell in row if re.match(r"\s*[=+@-]", cell)]


def is_inert(output):
    lines = output.split("\n")
    return all(line.isprintable() and not re.search(r"^\s*::|##(vso)?\[", line) for line in lines)


def test_the_servers_exports(api, ingest):
    ingest(event for name in ALL for event in hostile.events(name))
    for name in ALL:
        raw = {"namespace": name, "name": f"{name} raw"}
        for path, query in (("/api/impact.csv", raw), ("/api/columns/impact.csv", raw | {"column": name})):
            reply = api.get(path, query)
            assert re.fullmatch(r'attachment; filename="[a-z.-]+"', reply["Content-Disposition"])
            assert formulas(reply.text) == []
            names = [row[1].replace("'", "") for row in csv.reader(io.StringIO(reply.text, newline=""))]
            assert names[1:] == [f"{name} {each}".replace("'", "") for each in ("clean", "mart")]

        plan = api.json("/api/reruns", **raw)["text"]
        assert plan.replace("\n", "").isprintable()
        steps = [line[:2] for line in plan.splitlines()[2:] if line and not line[0].isalpha()]
        assert steps == ["[ ", "[ ", "- ", "- "], plan

        reply = api.get("/api/export/cypher", {"namespace": name})
        assert reply["Content-Disposition"] == 'attachment; filename="executions.cypher"'
        cypher = b"".join(reply.streaming_content).decode()
        assert name in map(ast.literal_eval, CYPHER_STRING.findall(cypher))
        for statement in CYPHER_STRING.sub("S", cypher).splitlines()[:-1]:
            assert re.fullmatch(r"(CREATE|MERGE|MATCH) [\w ():{},.+=>\[\]-]+;", statement), statement


def test_the_export_of_a_whole_server(api, ingest):
    ingest(hostile.events(hostile.WORST))
    lines = b"".join(api.get("/api/export/all").streaming_content).splitlines()
    events = [json.loads(line).get("event", {}) for line in lines]
    assert [each["job"]["namespace"] for each in events if "job" in each] == [hostile.WORST] * 8


@each_name
def test_a_csv_cell(name):
    assert formulas(as_csv([[name, f"a;{name}", f"a\n{name}", f" {name}"]])) == []


def test_a_csv_leaves_plain_cells_alone():
    assert as_csv([["a-b=c", "h;db=x", -1, None]]) == "a-b=c,h;db=x,-1,\r\n"


def test_a_dolphinscheduler_export(api):
    def workflows(number, name):
        write = dolphinscheduler.sql(name, f"INSERT INTO t{number} SELECT 1")
        read = dolphinscheduler.sql(name, f"INSERT INTO u{number} SELECT id FROM t{number}")
        return [
            dolphinscheduler.workflow(f"{name} writes {number}", [write]),
            dolphinscheduler.workflow(f"{name} reads {number}", [read]),
        ]

    given = [each for number, name in enumerate(ALL) for each in workflows(number, name)]
    dolphinscheduler.upload(api, given)
    reply = api.post("/api/export/dolphinscheduler", {"files": [dolphinscheduler.attached(given)]}).json()
    assert len(reply.get("added", ())) == len(ALL), reply
    for before, after in zip(given, json.loads(reply["files"][0]["content"]), strict=True):
        assert after["processDefinition"]["name"] == before["processDefinition"]["name"]
        assert after["taskDefinitionList"][0] == before["taskDefinitionList"][0]


@each_name
def test_a_checks_report(name):
    assert is_inert(f"  {TEXT.quote(name)}")
    (line,) = [each for each in MarkdownIt().parse(f"- {MARKDOWN.quote(name)}") if each.type == "inline"]
    assert [(each.type, each.content) for each in line.children] == [("code_inline", printable(name))]


def test_an_import_names_files_inertly(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = [f"{name.replace('/', '')}.json" for name in hostile.NAMES]
    for file in files:
        (tmp_path / file).write_text("{")
    result = CliRunner().invoke(
        import_command, ["--data-dir", str(server.data_dir), "--", *files], color=True
    )
    assert all(printable(file) in result.output for file in files)
    assert is_inert(result.output)
