import time
from typing import Any

import msgspec
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from apps.catalog import transactions
from apps.events.services import drain
from apps.retention import services, wording
from apps.retention.replies import PruneRequest
from apps.retention.selectors import report_of

PAUSE_SECONDS = 0.5


class Command(BaseCommand):
    help = "Deletes the old events, runs and logs that the graph does not need, in this process."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true")
        for what in ("events", "runs", "logs"):
            parser.add_argument(f"--{what}-days", type=int)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            given = {field: options[field] for field in PruneRequest.__struct_fields__}
            prune = services.prune_start(msgspec.convert(given, PruneRequest))
        except (msgspec.ValidationError, services.NoAges, services.Busy) as error:
            raise CommandError(str(error)) from None
        while prune.finished_at is None:
            try:
                is_idle = not services.prune_step()
            except Exception as error:
                if not transactions.will_pass(error) or not connection.is_usable():
                    raise
                is_idle = True
            if is_idle:  # A worker is taking this step, or there are events to process first.
                drain()
                time.sleep(PAUSE_SECONDS)
            prune.refresh_from_db()
        if not prune.dry_run:
            drain()
        report = report_of(prune)
        self.stdout.write("\n".join(wording.lines_of(report)))
        if report.problem_count:
            raise SystemExit(1)
