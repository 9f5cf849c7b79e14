"""Holds the events of a limited token to its job namespaces.

An event writes to more jobs than its own: a child's SQL is its parent's lineage, its failure can be its
parent's, and a graph's node lends its datasets to its job. So the event is read as a worker would read it.
Jobs that it only points at (`calls`, `waitsFor`, `jobDependencies`) may be anywhere.
"""

import logging
from collections.abc import Iterator, Sequence

from apps.accounts.permissions import limit_in_words
from apps.core.facts import Facts
from apps.core.vocabulary import EventKind, Ref
from apps.formats.envelope import Envelope, seal
from apps.formats.readers import read_event
from apps.formats.values import InvalidEvent

logger = logging.getLogger(__name__)

_LONGEST_NAMED = 200


class OutsideNamespaces(InvalidEvent):
    """The event is sound, but not this token's to send."""


def seal_within(body: bytes, namespaces: Sequence[str]) -> Envelope:
    """`seal`, which also raises OutsideNamespaces. With no namespaces there is no limit, and no more work."""
    envelope = seal(body)
    if not namespaces:
        return envelope
    if envelope.header.kind is EventKind.DATASET:
        raise OutsideNamespaces(f"is sent with no job. {limit_in_words(namespaces)}", "dataset")
    _require(namespaces, "job.namespace", envelope.header.subject)
    for field, job in _other_jobs(_read(envelope)):
        _require(namespaces, field, job)
    return envelope


def _require(namespaces: Sequence[str], field: str, job: Ref) -> None:
    if job.namespace not in namespaces:
        named = job.namespace[:_LONGEST_NAMED]
        raise OutsideNamespaces(f"names the namespace “{named}”. {limit_in_words(namespaces)}", field)


def _read(envelope: Envelope) -> Facts:
    """An event that cannot be read is refused: stored, it might be retried once it can, unchecked."""
    try:
        return read_event(envelope.body)
    except InvalidEvent:
        raise
    except Exception as error:
        logger.exception("An event from a limited token could not be read.")
        raise InvalidEvent("The event cannot be read, so its namespaces cannot be checked.") from error


def _other_jobs(facts: Facts) -> Iterator[tuple[str, Ref]]:
    if facts.run and facts.run.parent:
        yield "run.facets.parent.job", facts.run.parent.job
    if facts.run and facts.run.root:
        yield "run.facets.parent.root.job", facts.run.root.job
    if facts.job and facts.job.parent:
        yield "job.facets.headwater_node.pipeline", facts.job.parent
    for declaration in facts.declarations or ():
        ends = (declaration.target, *declaration.sources)
        yield from (("job.facets.lineage", end.ref) for end in ends if end.is_job)
    if facts.graph:
        if facts.graph.reports_as:
            yield "reportsAs", facts.graph.reports_as
        for node in facts.graph.nodes:
            yield from (("nodes.job", job) for job in (node.job, *node.former_jobs) if job)
