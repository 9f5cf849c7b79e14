"""Chooses the checks that suit this machine, and prints what they find."""

import dataclasses
import json
import os
import re
import sys
import time
from functools import partial
from pathlib import Path

import click

from apps.operation.logs.hiding import hide, secrets_in
from lineage_site.commands.doctor import configuration
from lineage_site.commands.doctor.findings import Checks, Finding, counted, fault, run_all, sentence
from lineage_site.commands.doctor.folder import check_folder
from lineage_site.commands.doctor.producer import check_server
from lineage_site.data_folder import DataFolder, RunningServer
from lineage_site.terminal import printable

SECONDS = 10
JUST_STARTED_SECONDS = 30

_COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


@click.command("doctor")
@click.option(
    "--data-dir", type=click.Path(file_okay=False, path_type=Path), help="A data folder of `headwater up`."
)
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
def doctor_command(data_dir: Path | None, as_json: bool) -> None:
    """Say what is wrong with a set-up, and what to do.

    It checks the server at HEADWATER_URL as a producer sees it, and the services at DATABASE_URL and
    REDIS_URL. If none of those is set, or with --data-dir, it checks the data folder and what runs on it.
    It changes nothing, and exits with 1 if it finds a fault.
    """
    given = dict(os.environ)
    findings: list[Finding] = []
    groups: dict[str, Checks] = {}
    try:
        findings += configuration.check_names(given)
        _plan(data_dir, findings, groups)
    except (Exception, SystemExit) as error:
        findings.append(fault("set-up", sentence(error), "Mend that, and run this again."))
    findings += run_all(groups, SECONDS)
    secrets = secrets_in(given, os.environ)
    # A data folder and the Postgres in it are on the same disk.
    disks = [finding for finding in findings if finding.check == "disk"]
    findings = [_fit_to_print(finding, secrets) for finding in findings if finding not in disks[1:]]
    has_fault = any(finding.status == "fault" for finding in findings)
    if as_json:
        checks = [dataclasses.asdict(finding) for finding in findings]
        click.echo(json.dumps({"ok": not has_fault, "checks": checks}, indent=2))
    else:
        _print(findings)
    sys.exit(has_fault)


def _plan(data_dir: Path | None, findings: list[Finding], groups: dict[str, Checks]) -> None:
    url, token = os.environ.get("HEADWATER_URL", ""), os.environ.get("HEADWATER_TOKEN", "")
    has_services = bool(os.environ.get("DATABASE_URL") or os.environ.get("REDIS_URL"))
    if not data_dir and (url or has_services):
        if url:
            groups["server"] = partial(check_server, url, token)
        if has_services:
            _plan_services(findings, groups)
        return
    folder = DataFolder(data_dir)
    groups["folder"] = partial(check_folder, folder)
    # A server that was killed may have left its address behind, and another program may have that now.
    server = folder.running_server() if folder.is_claimed() else None
    if server:
        _plan_running(folder, server, findings, groups)
    elif folder.path.exists():
        # As `up` would, or the production profile would find no key.
        os.environ.setdefault("HEADWATER_SECRET_KEY", folder.read("secret-key") or "")
        _check_installation(findings)


def _plan_running(
    folder: DataFolder, server: RunningServer, findings: list[Finding], groups: dict[str, Checks]
) -> None:
    os.environ.update(server.environment)
    groups["server"] = partial(check_server, server.url, server.token)
    is_new = time.time() - folder.server_file.stat().st_mtime < JUST_STARTED_SECONDS
    _plan_services(findings, groups, has_just_started=is_new)


def _check_installation(findings: list[Finding]) -> None:
    findings += configuration.load_settings()

    from apps.explorer.views import INDEX

    findings.append(configuration.check_front_end(INDEX))


def _plan_services(
    findings: list[Finding], groups: dict[str, Checks], *, has_just_started: bool = False
) -> None:
    given = dict(os.environ)
    _check_installation(findings)

    from django.conf import settings

    from lineage_site.commands.doctor import database, provider, workers

    findings += configuration.check_secrets(given, is_debug=settings.DEBUG)
    services: dict[str, tuple[str, Checks]] = {
        "database": ("DATABASE_URL", database.check_database),
        "redis": ("REDIS_URL", partial(workers.check_redis, has_just_started=has_just_started)),
    }
    for name, (variable, checks) in services.items():
        # The settings fall back on this machine's usual address, where somebody else's service may be.
        if os.environ.get(variable):
            groups[name] = checks
        else:
            findings.append(fault(name, f"There is no usable {variable}.", "Set it: see docs/settings.md."))
    if issuer := os.environ.get("HEADWATER_OIDC_ISSUER", "").strip():
        groups["oidc"] = partial(provider.check_provider, issuer)


def _fit_to_print(finding: Finding, secrets: re.Pattern[str] | None) -> Finding:
    message, advice = (printable(hide(text or "", secrets)) for text in (finding.message, finding.advice))
    return dataclasses.replace(finding, message=message, advice=advice or None)


def _print(findings: list[Finding]) -> None:
    width = max(len(finding.check) for finding in findings)
    for finding in findings:
        status = click.style(f"{finding.status:7}", fg=_COLOURS[finding.status])
        advice = click.style(f" {finding.advice}", bold=True) if finding.advice else ""
        click.echo(f"{status}  {finding.check:{width}}  {finding.message}{advice}")
    statuses = [finding.status for finding in findings]
    click.echo(
        f"\n{counted(statuses.count('fault'), 'fault')}, {counted(statuses.count('warning'), 'warning')}."
    )
