"""What the hiding routes take and return. Clients rely on these names: add fields, and never rename one."""

from uuid import UUID

from msgspec import Struct

from apps.api.paging import Page
from apps.catalog.browse.replies import HidingKind, HidingRow


class HidingPage(Page[HidingRow]):
    """What people have hidden, latest first."""


class HidingBody(Struct, forbid_unknown_fields=True):
    """Give the `id` of a dataset, job or namespace; or a `kind` and `namespace`, and the `name` within it."""

    id: UUID | None = None
    kind: HidingKind | None = None
    namespace: str | None = None
    name: str | None = None
    hidden: bool = True
    note: str = ""


class HidingReceipt(Struct):
    """`hiding` is what hides it now: after a restore, that may be its pipeline or namespace.

    If it is not `known`, no event has named it yet.
    """

    id: UUID
    hidden: bool
    hiding: HidingRow | None
    known: bool
