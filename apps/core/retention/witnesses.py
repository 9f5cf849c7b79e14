"""Which events the catalog's rows rest on.

Every field merges by a rule that picks from its accounts, so each final value has one account that gave it.
The accounts that gave none can go, and merging the rest still makes the same rows.
"""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from apps.core.merging import Record, Stamped, key_of, rules_of

W = TypeVar("W", bound=Hashable)


class Witnesses(Generic[W]):
    """Of two that give the same value, the one that was added first counts."""

    def __init__(self) -> None:
        self._rows: dict[Hashable, Record] = {}
        self._givers: dict[tuple[Hashable, Hashable], W] = {}

    def add(self, witness: W, records: Iterable[Record]) -> None:
        for record in records:
            key = type(record), key_of(type(record))(record)
            if (known := self._rows.get(key)) is None:
                self._rows[key] = replace(record)
                changed: Iterable[Hashable] = ("row", *(part for part, _ in _parts(record)))
            else:
                before = replace(known)
                known.absorb(record)
                if before == known:
                    continue
                held = dict(_parts(before))
                changed = [part for part, value in _parts(known) if held.get(part) != value]
            self._givers |= {(key, part): witness for part in changed}

    @property
    def needed(self) -> set[W]:
        return set(self._givers.values())


def _parts(record: Record) -> Iterator[tuple[Hashable, Any]]:
    """The values that merge on their own. A stamped field comes and goes with its stamp."""
    fields = [field for field, _ in rules_of(type(record))]
    for field in (*fields, "stamps") if isinstance(record, Stamped) else fields:
        value = getattr(record, field)
        if isinstance(value, dict):
            yield from (((field, key), each) for key, each in value.items())
        elif isinstance(value, list):
            yield from (((field, each), True) for each in value)
        elif value is not None:
            yield field, value
