"""The importer with no server behind it."""

import io
import json
from datetime import UTC
from pathlib import Path

from rich.console import Console

from lineage_site.commands.importing.execution_files import Place
from lineage_site.commands.importing.executions import send_executions
from lineage_site.commands.importing.report import Report
from lineage_site.commands.importing.sending import Sender
from lineage_site.commands.importing.sources import find_sources

FIXTURES = Path(__file__).parents[1] / "fixtures" / "hop"
FOLDERS = FIXTURES / "executions" / "local-folder"
CACHE = FIXTURES / "executions" / "caching-file-location"
CACHE_WHILE_RUNNING = FIXTURES / "executions" / "caching-file-location-running"
NEO4J = FIXTURES / "neo4j"
SECRET = "must-not-leave-the-importer"


class Outbox:
    """Stands in for the client."""

    def __init__(self):
        self.events = []
        self._output = io.StringIO()
        console = Console(file=self._output)
        self.report = Report(console, console)

    def send_batch(self, bodies):
        self.events += map(json.loads, bodies)
        return {}

    @property
    def said(self):
        return self._output.getvalue()

    def ends(self, job):
        """The events of a job's runs that are not their starts, oldest first."""
        own = [each for each in self.events if each["job"]["name"] == job]
        return sorted(
            (each for each in own if each.get("eventType", "START") != "START"),
            key=lambda each: each["eventTime"],
        )

    def facet(self, job, key="headwater_execution"):
        return self.ends(job)[-1]["run"]["facets"].get(key)


def imported(*paths, zone=UTC):
    outbox = Outbox()
    found = list(find_sources(map(str, paths), outbox.report))
    assert all(isinstance(each, Place) for each in found), found
    send_executions(found, None, zone, Sender(outbox, outbox.report), outbox.report)
    return outbox


def file_of(root, name, file="*.json"):
    """The last file under `root` to be the record of an execution with this name."""

    def began(path):
        record = json.loads(path.read_text())
        record = record.get("execution", record)
        return (
            (record.get("executionStartDate") or record.get("updateTime"))
            if record.get("name") == name
            else 0
        )

    return max(root.rglob(file), key=began)


def edit(path, change):
    record = json.loads(path.read_text())
    change(record)
    path.write_text(json.dumps(record))
