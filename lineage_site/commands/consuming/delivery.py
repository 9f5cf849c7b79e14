"""Gets each message stored, or else recorded as a refusal, however long the server is away."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from lineage_site.client import Client, ClientError

logger = logging.getLogger(__name__)

FIRST_PAUSE_SECONDS = 1
LONGEST_PAUSE_SECONDS = 30

_one_value = msgspec.json.Decoder(msgspec.Raw)


class Record(NamedTuple):
    topic: str
    partition: int
    offset: int
    body: bytes


class Delivery:
    def __init__(self, data_dir: Path | None) -> None:
        self._data_dir = data_dir
        self._client = Client.connect(data_dir)
        self.stored = self.refused = 0

    def store(self, records: Sequence[Record]) -> None:
        """Raises ClientError for a fault that waiting will not mend, such as a revoked token."""
        together: list[Record] = []
        alone: list[Record] = []
        for record in records:
            (together if _fits_in_an_array(record.body) else alone).append(record)
        for group in [together, *([record] for record in alone)]:
            if group:
                self._deliver(group)

    def _deliver(self, records: Sequence[Record]) -> None:
        try:
            self._send_patiently(records)
        except ClientError as error:
            if not _blames_the_content(error):
                raise
            if len(records) == 1:
                self._refuse(records[0], error.message)
            else:  # The server, or a proxy before it, has a lower limit. Halving finds what does fit.
                self._deliver(records[: len(records) // 2])
                self._deliver(records[len(records) // 2 :])

    def _send_patiently(self, records: Sequence[Record]) -> None:
        pause = FIRST_PAUSE_SECONDS
        while True:
            try:
                return self._send(records)
            except ClientError as error:
                if not _will_pass(error):
                    raise
                logger.warning("%s Trying again in %s s.", error.message, pause)
            time.sleep(pause)
            pause = min(pause * 2, LONGEST_PAUSE_SECONDS)
            with suppress(ClientError):  # A local server that was restarted has a new token.
                self._client = Client.connect(self._data_dir)

    def _send(self, records: Sequence[Record]) -> None:
        if len(records) == 1:
            self._client.send_event(records[0].body)
            failures = []
        else:
            failures = self._client.send_batch([each.body for each in records])["failed_events"]
        self.stored += len(records) - len(failures)
        for failure in failures:
            self._refuse(records[failure["index"]], failure["reason"])

    def _refuse(self, record: Record, reason: str) -> None:
        self.refused += 1
        logger.warning("Refused %s[%s] offset %s: %s", record.topic, record.partition, record.offset, reason)


def _fits_in_an_array(body: bytes) -> bool:
    """Anything but one JSON value would spoil its batch, or shift the indexes in the reply."""
    try:
        _one_value.decode(body)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return False
    return True


def _blames_the_content(error: ClientError) -> bool:
    """Any other 400, as for a wrong host name, would befall every event. So would a 403 with no field."""
    if error.status == 403:
        return error.field is not None
    return error.status == 413 or (error.status == 400 and error.from_headwater)


def _will_pass(error: ClientError) -> bool:
    return error.status is None or error.status >= 500 or error.status in (408, 429)
