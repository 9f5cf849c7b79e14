"""`headwater check` against a running server."""

import json
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from click.testing import CliRunner

from lineage_site.client import Client
from lineage_site.commands.checking.command import check_command
from lineage_site.commands.checking.writing import MARKDOWN, TEXT
from lineage_site.commands.importing.command import import_command
from tests.support.events import job_event

ORDERS = "create table orders as select id, total from raw"


@pytest.fixture
def run(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = uuid4().hex
    place = [
        "--namespace",
        name,
        "--dataset-namespace",
        f"postgres://{name}:5432",
        "--database",
        "dw",
        "--schema",
        "s",
    ]

    def invoke(*arguments, command=check_command, **settings):
        env = {"HEADWATER_URL": server.url, "HEADWATER_TOKEN": server.admin_token} | settings
        return CliRunner().invoke(command, [".", *place, *arguments], env=env, catch_exceptions=False)

    return invoke


def test_from_a_pass_to_a_break_to_a_file_that_cannot_be_read(run, server, tmp_path):
    assert (run().exit_code, run("--dialect", "nope").exit_code) == (3, 2)
    orders = tmp_path / "orders.sql"
    orders.write_text(ORDERS)
    (tmp_path / "revenue.sql").write_text("create table revenue as select sum(total) as amount from orders")
    assert (run().exit_code, run("--fail-on", "change").exit_code) == (0, 1)
    assert run(command=import_command).exit_code == 0
    assert run("--fail-on", "change").output.startswith("No edge would change")
    events = server.get("/api/status")["events"]

    orders.write_text(ORDERS.replace(", total", ""), encoding="utf-16")
    result = run()
    assert result.exit_code == 1
    assert (
        "dw.s.orders would lose its column total\n      used for dw.s.revenue (column amount; job revenue)"
        in result.output
    )
    result = run("--format", "markdown", "--fail-on", "never")
    assert result.exit_code == 0
    assert "- `dw.s.orders` would lose its column `total`" in result.output
    assert json.loads(run("--format", "json").output)["counts"]["breaks"] == 1

    orders.write_text(f"{ORDERS}; insert into x selec ((( from")
    result = run("--fail-on", "never")
    assert (result.exit_code, run("--allow-unparsed").exit_code) == (3, 0)
    assert "orders.sql: Some SQL was not understood" in result.output

    orders.write_text(ORDERS)
    (tmp_path / "export.json").write_text('[{"proc')
    assert run("--allow-unparsed").exit_code == 3
    assert run(HEADWATER_TOKEN="wrong").exit_code == 3
    assert server.get("/api/status")["events"] == events


def test_checks_and_workers_share_a_job(server):
    job = uuid4().hex

    def event(minute):
        return job_event(job, minute, [f"{job}_{minute}"], [job])

    def work(minute):
        server.post(event(minute))
        body = json.dumps({"definitions": [{"event": event(1000)}]}).encode()
        return Client(server.url, server.admin_token).check(body)["counts"]["added"]

    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(work, range(6))) == {1}
    server.settle()
    graph = server.get("/api/lineage", namespace="postgres://db:5432", name=job)
    assert {node["name"] for node in graph["nodes"]} == {job, f"{job}_5"}


def test_names_stay_text():
    name = "``<b>@all</b>\n# [x](y)\x1b[2J"
    assert TEXT.quote(name) == r"``<b>@all</b>\n# [x](y)\x1b[2J"
    assert MARKDOWN.quote(name) == f"``` {TEXT.quote(name)} ```"
