from typing import Any

from django.core.management.base import BaseCommand

from apps.events import replaying, services


class Command(BaseCommand):
    help = "Rebuilds the catalog and all edges from the event log, keeping ids."

    def handle(self, *args: Any, **options: Any) -> None:
        events = replaying.replay()
        services.drain()
        self.stdout.write(f"Replayed {events:,} events.")
