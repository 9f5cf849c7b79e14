"""An event whose log text has been deleted. It says which event it was, also once exported and imported."""

from typing import Any
from uuid import UUID

import msgspec

from apps.core import ids
from apps.formats import decoding, values
from apps.formats.execution_facets import LOG as LOG

FORMER_DIGEST = "expiredDigest"


def without_log(body: bytes, digest: UUID) -> bytes | None:
    """None if it has no log text. An empty text stays, so that the event is read as before."""
    if LOG.encode() not in body:
        return None
    sent, is_plain = decoding.parse(body)
    event = sent if is_plain else decoding.cleaned(sent)
    facet = values.at(event, "run", "facets", LOG)
    if not (isinstance(facet, dict) and isinstance(facet.get("text"), str) and facet["text"]):
        return None
    facet |= {"text": "", FORMER_DIGEST: str(digest)}
    return msgspec.json.encode(event)


def former_digest(facet: Any) -> UUID | None:
    """Takes a log facet. Digests order the events of one instant, so a new one could change the graph."""
    if isinstance(facet, dict) and facet.get("text") == "" and isinstance(facet.get(FORMER_DIGEST), str):
        return ids.as_uuid(facet[FORMER_DIGEST])
    return None
