import pytest
from django.db import connection

from apps.operation import heartbeats, patience
from lineage_site.commands.doctor import database, producer, provider


@pytest.fixture(autouse=True)
def time_enough(monkeypatch):
    """A slow machine must not look like an outage."""
    monkeypatch.setattr(patience, "SECONDS", 60)
    monkeypatch.setattr(heartbeats, "TIMEOUT_SECONDS", 60)
    for module in (database, producer, provider):
        monkeypatch.setattr(module, "WAIT_SECONDS", 60)


@pytest.fixture
def database_is_away(db, monkeypatch, tmp_path):
    """Call it, and new connections go to a socket that is not there."""
    return lambda: monkeypatch.setitem(connection.settings_dict, "HOST", str(tmp_path))
