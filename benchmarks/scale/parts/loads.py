"""How fast events become visible, and what they cost in CPU, memory and disk."""

import asyncio
import re
import subprocess
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import psycopg
import zstandard

from benchmarks.scale import client, machine
from benchmarks.scale.estate import files
from benchmarks.scale.estate.history import is_graph
from benchmarks.scale.parts import queries
from benchmarks.scale.peer.rentgen import rentgen
from benchmarks.scale.plan import Events, Plan
from benchmarks.scale.results import Compared, Inserts, Intake, Load, Loaded
from benchmarks.scale.servers import Headwater, Subject, headwater
from lineage_site.launcher import programs, services
from lineage_site.launcher.account import Account
from lineage_site.launcher.supervisor import Supervisor

CLIENTS = 16
BATCH_CLIENTS = 2
BATCH_SIZE = 500
INSERT_SECONDS = 10
INTAKE_EVENTS = 20_000
LOADED = "loaded"
"""A file that says that a folder's database holds its whole estate."""


def postgres(plan: Plan) -> Inserts:
    """One event to a row and a commit, already compressed, so that Postgres does as little as it can."""
    sample = list(islice(files.read(plan.prefix().path), 1000))
    mean = sum(map(len, sample)) / len(sample)
    event = min(sample, key=lambda each: abs(len(each) - mean))
    row, folder = zstandard.compress(event), plan.fresh("postgres")
    script = folder / "insert.sql"
    script.write_text(f"INSERT INTO event (body) VALUES ('\\x{row.hex()}');")
    with Supervisor(folder) as supervisor:
        url = services.start_postgres(supervisor, folder)
        with psycopg.connect(url) as connection:
            connection.execute("CREATE TABLE event (id bigserial PRIMARY KEY, body bytea)")
        pgbench = programs.find_postgres(Account.for_services(folder / "postgres"), None).with_name("pgbench")
        options = ["-n", "-Mprepared", f"-c{CLIENTS}", f"-T{INSERT_SECONDS}", f"-f{script}", url]
        printed = subprocess.run([pgbench, *options], capture_output=True, text=True, check=True).stdout
    return Inserts(float(re.findall(r"tps = ([\d.]+)", printed)[0]), len(row))


def peer(plan: Plan) -> Compared:
    events = plan.prefix()
    with rentgen(plan.fresh("peer"), plan.first_day) as server:
        return _compare(server, events)


def single(plan: Plan) -> Compared:
    events = plan.prefix()
    with headwater(plan.fresh("single")) as server:
        return _compare(server, events)


def intake(plan: Plan) -> Intake:
    """What the web server can acknowledge when nothing else wants the cores."""
    events = list(islice(files.read(plan.prefix().path), INTAKE_EVENTS))
    with headwater(plan.fresh("intake")) as server, machine.paused(server.processes, "workers"):
        before, started = machine.cpu(server.processes)["web"], time.monotonic()
        asyncio.run(client.send([server.writing], server.route, events, CLIENTS))
        seconds, used = time.monotonic() - started, machine.cpu(server.processes)["web"] - before
    return Intake(len(events) / seconds, used / len(events))


def batch(plan: Plan) -> Loaded:
    return _in_batches(plan.prefix(), plan.fresh("batch"))


def estate(plan: Plan, name: str, size: int) -> Loaded:
    """The folder stays, for the parts that need a loaded server."""
    folder = plan.fresh(name)
    loaded = _in_batches(plan.whole(size), folder)
    (folder / LOADED).touch()
    return loaded


def _in_batches(events: Events, folder: Path) -> Loaded:
    with headwater(folder) as server:
        measured = load(server, events.path, batched=True)
        server.sql("VACUUM ANALYZE")
        return Loaded(measured, server.check(events.truth), server.disk()["Postgres"])


def _compare(server: Subject, events: Events) -> Compared:
    measured = load(server, events.path)
    server.sql("VACUUM ANALYZE")
    check, stored = server.check(events.truth), server.disk()["Postgres"]
    lineage = queries.depth_five(server, events.truth)
    before = _compacted(server)
    count = load(server, events.sequel).events
    growth = {place: (size - before[place]) / count for place, size in _compacted(server).items()}
    return Compared(measured, check, stored, server.name, lineage, growth)


def _compacted(server: Subject) -> dict[str, int]:
    """Space that earlier updates left free would otherwise hide some of the growth."""
    server.sql("VACUUM FULL ANALYZE")
    return server.disk()


def load(server: Subject, path: Path, batched: bool = False) -> Load:
    count = size = left_out = 0

    def events() -> Iterator[bytes]:
        nonlocal count, size, left_out
        for event in files.read(path):
            if is_graph(event) and not server.takes_graphs:
                left_out += 1
            else:
                count, size = count + 1, size + len(event)
                yield event

    if batched:
        bodies = client.batches(events(), BATCH_SIZE)
        sending = client.send([server.writing], Headwater.batch_route, bodies, BATCH_CLIENTS)
    else:
        sending = client.send([server.writing], server.route, events(), CLIENTS)
    before = machine.cpu(server.processes)
    with machine.watching_memory(server.processes) as memory:
        started = time.monotonic()
        asyncio.run(sending)
        acknowledged = time.monotonic() - started
        server.settle()
        visible = time.monotonic() - started
    cpu = {kind: round(used - before[kind], 2) for kind, used in machine.cpu(server.processes).items()}
    return Load(count, size / count, left_out, acknowledged, visible, cpu, memory)
