"""`headwater consume` on librdkafka's mock cluster. test_real_broker.py has a real one."""

import codecs
import json
import signal
import socket
from io import BytesIO

import pytest
import requests
from click.testing import CliRunner
from confluent_kafka import Producer

from apps.events import services
from apps.events.models import Event, Refusal
from lineage_site.client import Client, ClientError
from lineage_site.commands.consuming import command, configuration, consumer, delivery
from lineage_site.commands.consuming.consumer import consume
from lineage_site.commands.consuming.delivery import Delivery, Record
from lineage_site.commands.consuming.stopping import Stop
from tests.consuming.support import TOPIC, committed, consuming, emit
from tests.support.events import run_event
from tests.support.server import wait_for


@pytest.fixture
def nowhere():
    """The settings for a server that is away: its port is taken, but nothing listens."""
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield {"HEADWATER_URL": f"http://127.0.0.1:{unheard.getsockname()[1]}", "HEADWATER_TOKEN": "unused"}


@pytest.fixture
def brokers():
    host = Producer({"test.mock.num.brokers": 1, "log_level": 0})
    (broker,) = host.list_topics(TOPIC, timeout=60).brokers.values()
    yield f"{broker.host}:{broker.port}"


@pytest.fixture
def faults(api, nowhere, monkeypatch):
    """Requests reach the real routes in this process, once the faults in this list have been used up."""
    faults = []

    def send(client, method, path, data, headers):
        if faults and isinstance(faults[0], BaseException):
            raise faults.pop(0)
        reply = requests.Response()
        if faults:
            reply.status_code, content = faults.pop(0)
        else:
            response = api.send(data, path, **{"Content-Encoding": headers["Content-Encoding"]})
            reply.status_code, content = response.status_code, response.content
        reply.raw = BytesIO(content)
        return reply

    monkeypatch.setattr(Client, "_send", send)
    monkeypatch.setattr(Client, "connect", lambda _: Client(*nowhere.values()))
    monkeypatch.setattr(delivery, "FIRST_PAUSE_SECONDS", 0)
    return faults


def event(name):
    return json.dumps(run_event(name, 0, "a", [name])).encode()


def store(*bodies):
    sender = Delivery(None)
    sender.store([Record(TOPIC, 0, offset, body) for offset, body in enumerate(bodies)])
    return sender.stored, sender.refused


def test_offsets_are_committed_for_what_is_stored_and_for_nothing_else(api, faults, brokers):
    stop = Stop()

    class StopsAtTheLastEvent(Delivery):
        def store(self, records):
            if self.stored == 20:
                stop.request()
            super().store(records)
            if self.stored == 20:
                emit(brokers, [20])

    emit(brokers, range(20))
    consume(configuration.read(None, {}, brokers, None), [TOPIC], StopsAtTheLastEvent(None), stop)
    services.drain()
    assert api.edges() == {f"a{number}>x{number}": "sole" for number in range(20)}
    assert committed(brokers) == 20


def test_a_bad_message_is_a_refusal_and_harms_no_neighbour(faults, caplog):
    bad = [
        b"",
        b"[",
        b"]",
        event("two") + b"," + event("in one"),
        b"\xff",
        b'{"a": "\xff"}',
        b"[" * 9999,
        b"7",
    ]
    odd = [codecs.BOM_UTF8 + event("marked"), event("wide").decode().encode("utf-16")]
    assert store(event("first"), *bad, *odd, event("last")) == (4, len(bad))
    assert {each.name for each in Event.objects.all()} == {"first", "marked", "wide", "last"}
    assert sum(each.count for each in Refusal.objects.all()) >= len(bad)
    assert "Refused openlineage[0] offset 8: An event must be a JSON object." in caplog.text


def test_a_batch_over_the_servers_limits_is_halved(faults, settings):
    settings.HEADWATER_MAX_BATCH_EVENTS, settings.HEADWATER_MAX_BODY_BYTES = 2, 5000
    assert store(*map(event, "abcde"), event("huge" * 2000)) == (5, 1)


def test_an_outage_is_waited_out(faults):
    faults += [ClientError("No reply."), (503, b'{"error": "Away."}'), (502, b"<html>"), (429, b"")]
    assert (store(event("a"), event("b")), Event.objects.count(), faults) == ((2, 0), 2, [])


@pytest.mark.parametrize(
    "fault", [(401, b'{"error": "Revoked.", "field": null}'), (400, b"<html>"), (200, b"")]
)
def test_a_fault_that_would_befall_every_event_skips_none(faults, fault):
    faults.append(fault)
    with pytest.raises(ClientError, match=f"answered {fault[0]}"):
        store(event("a"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_flags_override_the_environment_which_overrides_the_file(tmp_path, encoding):
    lines = ["# Production", "", "sasl.password = a=b#c", "client.id=file", "bootstrap.servers=file:1"]
    (tmp_path / "kafka").write_bytes("\r\n".join(lines).encode(encoding))
    environment = {"CLIENT_ID": "environment", "GROUP_ID": "environment", "LOG__LEVEL": "3"}
    environment = {f"HEADWATER_RDKAFKA_{name}": value for name, value in environment.items()}
    assert configuration.read(tmp_path / "kafka", environment, None, "flag") == {
        "bootstrap.servers": "file:1",
        "client.id": "environment",
        "group.id": "flag",
        "log_level": "3",
        "sasl.password": "a=b#c",
        "auto.offset.reset": "earliest",
        "enable.auto.commit": "false",
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sasl.password hunter2==", "line 1: expected name=value"),
        ("client.id=x", "--brokers"),
        ("bootstrap.servers={}\nenable.auto.commit=true", "enable.auto.commit must be false"),
        (
            "bootstrap.servers={}\nsasl.pasword=hunter2",
            'No such configuration property: "sasl.pasword"',
        ),
        ("bootstrap.servers={}\nsasl.jaas.config=hunter2", "JAAS"),
    ],
)
def test_a_fault_in_the_settings_is_named_without_any_secret(tmp_path, monkeypatch, nowhere, text, cause):
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    (tmp_path / "kafka").write_text(text.format(nowhere["HEADWATER_URL"].removeprefix("http://")))
    result = CliRunner().invoke(
        command.consume_command, ["--topic=t", f"--config={tmp_path}/kafka"], env=nowhere
    )
    assert (result.exit_code, cause in result.output, "hunter2" in result.output) == (1, True, False)


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr(command, "find_spec", lambda _: None)
    assert "'.[kafka]'" in CliRunner().invoke(command.consume_command, ["--topic=t"]).output


def test_a_repeated_warning_is_logged_once(caplog):
    for broker, wait in [("a", 1), ("a", 2), ("b", 3)]:
        consumer.logger.warning("%s is away (after %sms in state CONNECT)", broker, wait)
    assert [message[0] for message in caplog.messages] == ["a", "b"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_cleanly_and_no_log_holds_a_secret(tmp_path, brokers, nowhere, stop):
    log = tmp_path / "log"
    settings = {"SASL_PASSWORD": "hunter2", "CLIENT_ID": "hunter2", "DEBUG": "consumer"}
    settings = {f"HEADWATER_RDKAFKA_{name}": value for name, value in settings.items()}
    with consuming(log, f"--brokers={brokers}", **nowhere, **settings) as process:
        wait_for(lambda: "[REDACTED#consumer" in log.read_text(), "librdkafka's log")
        process.send_signal(stop)
        assert process.wait(60) == 0
    assert ("Stopped." in log.read_text(), "hunter2" in log.read_text()) == (True, False)
