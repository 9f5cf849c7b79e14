"""What an owner's past adds up to, in a form that shows whether some of its runs made a difference."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import TypeVar

from msgspec.structs import replace

from apps.core import records
from apps.core.derivation import history
from apps.core.derivation.inferences import Inferences
from apps.core.derivation.inputs import Library, Past
from apps.core.derivation.timeline import MapSpan, Span
from apps.core.ids import DAWN, DUSK
from apps.core.vocabulary import Closure

MAX_RETURNS = 3
"""An edge or column map that has closed more often just comes and goes. Its first and last time count."""

S = TypeVar("S", Span, MapSpan)


class Outcome:
    """Of a past that is known up to `horizon`. Two that agree then also agree after any later runs."""

    def __init__(self, past: Past, library: Library, stale_after: timedelta, horizon: datetime) -> None:
        progress, batch = history.Progress(), records.Batch()
        spans = history.derive(past, library, progress, stale_after).spans
        self.spans = sorted(spans, key=lambda span: (span.opened_at, span.link, span.kind))
        inferred = Inferences(past, library, DAWN, batch)
        self._state = (
            [
                replace(span, maps=[each for each in span.maps if (each.closed_at or DUSK) > horizon])
                for span in self.spans
                if (span.closed_at or DUSK) > horizon
            ],
            progress.written,
            # What the waiting runs come to shows in the spans, once a definition explains them.
            replace(progress.context, waiting=[]),
            inferred.creations,
            [batch.of(kind) for kind in (records.Dataset, records.JobDataset, records.Column)],
        )
        self.is_carried = any(
            span.closed_at is None and progress.written[span.link.target] - span.last_seen >= stale_after
            for span in spans
        )
        """An edge lives only because its target is still written. Once stale, no run would show it again."""
        self._lapses = {(span.link, span.closed_at) for span in spans if span.closure is Closure.STALE}

    def stands_for(self, whole: "Outcome") -> bool:
        """It ends as the whole past does, and has no edge go stale for want of the runs that it lacks."""
        return self._state == whole._state and self._lapses <= whole._lapses

    def turning_points(self) -> Iterator[datetime]:
        """When evidence or its columns opened, were last shown, and closed."""
        by_link: dict[Hashable, list[Span]] = defaultdict(list)
        for span in self.spans:
            by_link[span.link].append(span)
        for span in (span for spans in by_link.values() for span in _telling(spans)):
            yield from filter(None, (span.opened_at, span.proven_at, span.last_seen, span.closed_at))
            for each in _telling(span.maps):
                yield from filter(None, (each.opened_at, each.last_seen, each.closed_at))


def _telling(spans: Sequence[S]) -> Sequence[S]:
    closed = [each for each in spans if each.closed_at]
    if len(closed) <= MAX_RETURNS:
        return spans
    return [closed[0], closed[-1]] + [each for each in spans if not each.closed_at]
