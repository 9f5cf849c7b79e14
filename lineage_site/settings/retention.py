"""How long events, runs and logs are kept. See docs/retention.md."""

from lineage_site.settings import environment

_MAX_DAYS = 36_500


def _days(name: str) -> int | None:
    days = environment.optional_number(name)
    if days and days > _MAX_DAYS:
        raise SystemExit(f"{name} must be at most {_MAX_DAYS}. Leave it unset to keep everything.")
    return days


HEADWATER_KEEP_EVENTS_DAYS = _days("HEADWATER_KEEP_EVENTS_DAYS")
HEADWATER_KEEP_RUNS_DAYS = _days("HEADWATER_KEEP_RUNS_DAYS")
HEADWATER_KEEP_LOGS_DAYS = _days("HEADWATER_KEEP_LOGS_DAYS")
