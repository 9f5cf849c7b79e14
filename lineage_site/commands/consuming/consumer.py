"""The loop: read a batch, have it stored, and only then commit its offsets."""

import logging
import re
from collections.abc import Mapping
from contextlib import closing, suppress
from typing import Any

from click import ClickException
from confluent_kafka import Consumer, KafkaError, KafkaException, TopicPartition

from lineage_site.commands.consuming.configuration import without_secrets
from lineage_site.commands.consuming.delivery import Delivery, Record
from lineage_site.commands.consuming.stopping import Stop
from lineage_site.commands.importing.sending import BATCH_BYTES, BATCH_EVENTS

POLL_SECONDS = 0.2
QUIET_SECONDS = 30


class WithoutRepeats(logging.Filter):
    """While a broker is away, librdkafka says so many times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._said: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        self._said = {text: at for text, at in self._said.items() if record.created - at < QUIET_SECONDS}
        text = re.sub(r" \(after .*", "", record.getMessage())
        is_new = text not in self._said
        self._said.setdefault(text, record.created)
        return is_new


logger = logging.getLogger(__name__)
logger.setLevel(logging.DEBUG)  # What librdkafka says is up to its own `debug` setting.
logger.addFilter(WithoutRepeats())


def consume(settings: Mapping[str, str], topics: list[str], delivery: Delivery, stop: Stop) -> None:
    hooks: dict[str, Any] = {"logger": logger, "error_cb": _on_error, "on_commit": _on_commit}
    try:
        with closing(Consumer({**settings, **hooks})) as consumer, suppress(KeyboardInterrupt):
            consumer.subscribe(topics, on_assign=_on_assign)
            logger.info("Joining the group %s to read %s.", settings["group.id"], ", ".join(topics))
            while not stop.is_requested:
                if records := _read(consumer):
                    # If this outlasts max.poll.interval.ms, the group gives the batch out again. No harm.
                    with stop.at_once():
                        delivery.store(records)
                    _commit(consumer, records)
    except KafkaException as error:
        raise ClickException(without_secrets(f"Kafka: {error.args[0].str()}", settings)) from None


def _read(consumer: Consumer) -> list[Record]:
    """Waits for one message, and adds those that have already arrived."""
    records: list[Record] = []
    size = 0
    while len(records) < BATCH_EVENTS and size < BATCH_BYTES:
        message = consumer.poll(0 if records else POLL_SECONDS)
        if message is None:
            break
        if error := message.error():
            _on_error(error)
            break
        topic, partition, offset = message.topic(), message.partition(), message.offset()
        assert topic is not None and partition is not None and offset is not None
        records.append(Record(topic, partition, offset, message.value() or b""))
        size += len(records[-1].body)
    return records


def _commit(consumer: Consumer, records: list[Record]) -> None:
    following = {(each.topic, each.partition): each.offset + 1 for each in records}
    offsets = [TopicPartition(topic, partition, offset) for (topic, partition), offset in following.items()]
    consumer.commit(offsets=offsets, asynchronous=True)


def _on_assign(_: Consumer, partitions: list[TopicPartition]) -> None:
    names = ", ".join(f"{each.topic}[{each.partition}]" for each in partitions)
    logger.info("Assigned %s.", names or "no new partition")


def _on_commit(error: KafkaError | None, _: list[TopicPartition]) -> None:
    if error:
        logger.warning("Offsets were not committed, so some events may be read again: %s", error.str())


def _on_error(error: KafkaError) -> None:
    """librdkafka recovers by itself from all but a fatal error."""
    if error.fatal():
        raise KafkaException(error)
    if error.code() != KafkaError._PARTITION_EOF:
        logger.warning("Kafka: %s", error.str())
