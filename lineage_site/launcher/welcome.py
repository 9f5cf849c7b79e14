"""What `headwater up` does inside Django: migrations, the first user and token, and the greeting."""

import json
from urllib.parse import urlsplit

import click
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection

from apps.accounts.models import Scope, Token
from apps.accounts.sign_in import administrator_ensure, sign_in_path
from apps.accounts.tokens import token_find, token_issue, token_was_issued
from lineage_site.data_folder import DataFolder, RunningServer

INGEST_TOKEN_FILE = "ingest-token"


def migrate() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise click.ClickException(f"Cannot connect to the database at DATABASE_URL: {error}") from error
    try:
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    except CommandError as error:
        raise click.ClickException(str(error)) from error


def greet(folder: DataFolder, server: RunningServer, *, demo: bool) -> None:
    landing = "/"
    if demo:
        from lineage_site.launcher.demo import load_demo

        landing = load_demo(server)
    token = _ingest_token(folder) or f"<a token from {server.url}/admin/accounts/token/>"
    administrator = administrator_ensure()
    link = server.url + (sign_in_path(administrator, landing) if administrator else landing)
    connection.close()

    _section("Airflow, with apache-airflow-providers-openlineage:", airflow_lines(server.url, token))
    _section("Spark, with openlineage-spark, in spark-defaults.conf:", spark_lines(server.url, token))
    _section(f"Headwater is running at {server.url}. Ctrl-C stops it. Sign in with this link:", [link])


def airflow_lines(url: str, token: str) -> list[str]:
    # The Python client resolves its endpoint against this, which would replace a last segment with no slash.
    url = f"{url}/" if urlsplit(url).path else url
    transport = {"type": "http", "url": url, "auth": {"type": "api_key", "apiKey": token}}
    return [f"export AIRFLOW__OPENLINEAGE__TRANSPORT='{json.dumps(transport)}'"]


def spark_lines(url: str, token: str) -> list[str]:
    # The Java client adds its endpoint only to an address with no path.
    url = f"{url}/api/v1/lineage" if urlsplit(url).path else url
    return [
        "spark.extraListeners=io.openlineage.spark.agent.OpenLineageSparkListener",
        "spark.openlineage.transport.type=http",
        f"spark.openlineage.transport.url={url}",
        "spark.openlineage.transport.auth.type=api_key",
        f"spark.openlineage.transport.auth.apiKey={token}",
    ]


def _ingest_token(folder: DataFolder) -> str | None:
    """The token made on the first run, or None once it has been revoked."""
    secret = folder.read(INGEST_TOKEN_FILE)
    if not secret or not token_was_issued(secret):
        secret = token_issue(Token(name="First ingest token", scope=Scope.INGEST))
        folder.write(INGEST_TOKEN_FILE, secret)
    return secret if token_find(secret) else None


def _section(title: str, lines: list[str]) -> None:
    click.secho(f"\n{title}", bold=True)
    click.echo("\n".join(f"  {line}" for line in lines))
