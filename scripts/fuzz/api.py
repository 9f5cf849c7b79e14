"""python -m scripts.fuzz.api: schemathesis, against a server of its own that has the demo."""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from scripts.fuzz.addresses import Values, addresses, parameters_of
from scripts.stamps import ROOT
from tests.support.server import Server

_CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
_EMPTYING = "replay|prune|hid"
_ROUNDS = [
    ["--include-method=GET"],
    ["--exclude-method=GET", f"--exclude-path-regex={_EMPTYING}"],
    ["--exclude-method=GET", f"--include-path-regex={_EMPTYING}"],
]
"""What would leave nothing to find comes last."""


@click.command()
@click.option("--examples", default=50, show_default=True, help="For each operation.")
@click.option("--phases", default="coverage,fuzzing", show_default=True, help="Of schemathesis.")
def main(examples: int, phases: str) -> None:
    """Fails on a reply of 500 or more, on one that does not fit the schema, and on work that is set aside."""
    if not find_spec("schemathesis"):
        raise click.ClickException("Install it first: .venv/bin/pip install -e '.[fuzz]'")
    with tempfile.TemporaryDirectory() as name, Server(folder := Path(name), "--demo") as server:
        server.settle()
        schema = server.get("/api/schema")
        jobs = [
            {key: row[key] for key in ("namespace", "name")} for row in server.get("/api/jobs")["results"]
        ]
        (folder / "known.json").write_text(json.dumps({"routes": _found(server, schema), "jobs": jobs}))
        (folder / "schemathesis.toml").write_text("[auth]\nauto-signup = false\n")
        options = [f"--max-examples={examples}", f"--phases={phases}"]
        failed = [_schemathesis(server, folder, *options, *each) for each in _ROUNDS]
        failed.append(server.settle()["failed"])
        if any(failed):
            print(server.output[-20_000:])
        replies = [line.split() for line in (folder / "replies").read_text().splitlines()]
    statuses = sorted(Counter(status for *_, status in replies).items())
    print(f"{len(replies):,} requests: {', '.join(f'{count:,} of {status}' for status, count in statuses)}")
    answered = {route for method, route, status in replies if (method, status) == ("GET", "200")}
    if never := parameters_of(schema).keys() - answered:
        print(f"Never answered with 200: {', '.join(sorted(never))}")
    raise SystemExit(any(failed))


def _found(server: Server, schema: Any) -> dict[str, list[Values]]:
    """By route: values with which it finds something."""
    found = defaultdict(list)
    for address in addresses(schema, server.get, 3):
        if server.http.get(server.url + address.path, params=address.query, allow_redirects=False).ok:
            found[address.route].append(address.values)
    return found


def _schemathesis(server: Server, folder: Path, *options: str) -> int:
    """The hooks find their files in the folder that it runs in."""
    command = [
        *(sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"),
        *("run", f"{server.url}/api/schema", f"--header=Authorization: Bearer {server.admin_token}"),
        *(f"--checks={_CHECKS}", "--max-redirects=0", "--request-timeout=120", "--continue-on-failure"),
        *("--no-shrink", "--generation-database=none", "--suppress-health-check=all", "--warnings=off"),
        *options,
    ]
    settings = {"SCHEMATHESIS_HOOKS": "scripts.fuzz.api_hooks", "PYTHONPATH": str(ROOT), "no_proxy": "*"}
    return subprocess.run(command, cwd=folder, env=os.environ | settings).returncode


if __name__ == "__main__":
    main()
