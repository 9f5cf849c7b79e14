"""Measures retention on a made-up estate, and how long a replay takes to start on a long log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import msgspec

from apps.retention import wording
from apps.retention.replies import PruneReport
from benchmarks.scale import servers
from benchmarks.scale.estate.history import History
from lineage_site.client import Client

_BATCH = 500

_PADDING = """
    INSERT INTO events_event (digest, kind, time, received_at, namespace, name, size, body)
    SELECT lpad(to_hex(number), 32, '0')::uuid, kind, time, received_at, namespace, name, size, body
    FROM generate_series(1, %s) number, (SELECT * FROM events_event ORDER BY octet_length(body) LIMIT 1) one
"""


@click.command(help=__doc__)
@click.option("--datasets", default=200, show_default=True, type=click.IntRange(min=20))
@click.option("--days", default=60, show_default=True, type=click.IntRange(min=1))
@click.option("--keep", default=7, show_default=True, help="The age, in days, for events and runs.")
@click.option("--log", default=0, help="At the end, pad the log with so many rows and start a replay.")
def main(datasets: int, days: int, keep: int, log: int) -> None:
    history = History(datasets, first_day=datetime.now(UTC).date() - timedelta(days))
    with TemporaryDirectory() as folder, servers.headwater(Path(folder)) as server:
        client = Client.connect(Path(folder) / "data")
        with _timed("Loading"):
            for _ in range(days):
                events = list(history.day())
                for start in range(0, len(events), _BATCH):
                    client.send_batch(events[start : start + _BATCH])
            server.settle()
        _describe(server, history)
        with _timed("Pruning"):
            report = client.prune({"runs_days": keep})
            while not report["finished_at"]:
                time.sleep(0.2)
                report = client.prune_report(report["id"])
            server.settle()
        click.echo("\n".join(wording.lines_of(msgspec.convert(report, PruneReport))))
        _describe(server, history)
        with _timed("Replaying"):
            client.replay()
            server.settle()
        _describe(server, history)
        if log:
            server.sql(_PADDING, log)
            with _timed(f"Starting a replay of {client.status()['events']:,} events"):
                client.replay()
            time.sleep(5)
            click.echo(
                f"{client.status()}, {server.sql('SELECT count(*) FROM events_pending')[0][0]:,} queued"
            )


@contextmanager
def _timed(what: str) -> Iterator[None]:
    started = time.monotonic()
    yield
    click.echo(f"{what} took {time.monotonic() - started:.2f} s.")


def _describe(server: servers.Headwater, history: History) -> None:
    server.sql("VACUUM FULL")
    ((events, runs, size),) = server.sql(
        "SELECT (SELECT count(*) FROM events_event), (SELECT count(*) FROM catalog_run),"
        " (SELECT sum(pg_total_relation_size(relid))::bigint FROM pg_stat_user_tables)"
    )
    click.echo(f"{events:,} events, {runs:,} runs, {size / 1e6:.1f} MB. {server.check(history.truth())}")


if __name__ == "__main__":
    main()
