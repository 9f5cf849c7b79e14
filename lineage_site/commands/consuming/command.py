"""The `headwater consume` command."""

import logging
import os
import signal
from importlib.util import find_spec
from pathlib import Path

import click

from lineage_site.commands.consuming import configuration
from lineage_site.commands.consuming.delivery import Delivery
from lineage_site.commands.consuming.stopping import Stop


@click.command("consume")
@click.option(
    "--brokers",
    metavar="HOST:PORT,…",
    envvar="HEADWATER_KAFKA_BROKERS",
    show_envvar=True,
    help="Brokers to start from, unless the settings have bootstrap.servers.",
)
@click.option(
    "--topic",
    "topics",
    metavar="NAME",
    multiple=True,
    required=True,
    envvar="HEADWATER_KAFKA_TOPICS",
    show_envvar=True,
    help="A topic, or a regular expression that starts with ^. Repeat it for several.",
)
@click.option(
    "--group",
    metavar="ID",
    envvar="HEADWATER_KAFKA_GROUP",
    show_envvar=True,
    help=f"The consumer group. By default, group.id in the settings, or else {configuration.GROUP}.",
)
@click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    envvar="HEADWATER_KAFKA_CONFIG",
    show_envvar=True,
    help="A file of librdkafka settings, one name=value a line. HEADWATER_RDKAFKA_<NAME> sets one too.",
)
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The data folder of the `headwater up` to send to, unless HEADWATER_URL is set.",
)
def consume_command(
    brokers: str | None,
    topics: tuple[str, ...],
    group: str | None,
    config: Path | None,
    data_dir: Path | None,
) -> None:
    """Read OpenLineage events from Kafka until Ctrl-C.

    They go to HEADWATER_URL with HEADWATER_TOKEN. An offset is committed only after its event is stored.
    """
    if not find_spec("confluent_kafka"):
        raise click.ClickException(
            "This needs confluent-kafka. Install Headwater with its `kafka` extra: "
            "`pip install '.[kafka]'` in a checkout, or `pip install confluent-kafka` beside it."
        )
    from lineage_site.commands.consuming.consumer import consume

    settings = configuration.read(config, os.environ, brokers, group)
    handler = logging.StreamHandler()
    handler.setFormatter(configuration.SecretHidingFormatter(settings))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.getLogger("urllib3").setLevel(logging.ERROR)

    delivery, stop = Delivery(data_dir), Stop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop.request)
    # No topic has a comma in its name, though an expression may.
    names = [name for each in topics for name in ([each] if each.startswith("^") else each.split(","))]
    consume(settings, [name.strip() for name in names if name.strip()], delivery, stop)
    click.echo(f"Stopped. Events stored: {delivery.stored:,}. Messages refused: {delivery.refused:,}.")
