import msgspec

from apps.core.retention.choosing import Why
from apps.retention.models import Prune
from apps.retention.passes import Counts
from apps.retention.replies import KeptRuns, Pruned, PruneReport

_REASONS = {
    Why.FIRST_OR_LAST: "the first or last of their kind",
    Why.EVIDENCE: "an edge opens, closes or was last shown in them",
    Why.CATALOG: "the first or last word on a schema, an alias, a version or a facet",
    Why.DERIVATION: "edges would be derived otherwise without them",
    Why.RECENT: "they belong with a run that is recent, or arrived lately",
    Why.UNPROCESSED: "they belong with an event that is pending or was set aside",
}


def report_of(prune: Prune) -> PruneReport:
    counts = msgspec.convert(prune.counts, Counts)
    return PruneReport(
        id=prune.id,
        started_at=prune.started_at,
        finished_at=prune.finished_at,
        scheduled=prune.is_scheduled,
        dry_run=prune.dry_run,
        events_days=prune.events_days,
        runs_days=prune.runs_days,
        logs_days=prune.logs_days,
        deleted=Pruned(counts.events, counts.runs, counts.logs, counts.documents, counts.event_bytes),
        kept=[
            KeptRuns(why, text, counts.kept[why]) for why, text in _REASONS.items() if counts.kept.get(why)
        ],
        problems=counts.problems,
        problem_count=counts.problem_count,
    )
