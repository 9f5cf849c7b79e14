"""Where a traversal met something hidden."""

from collections.abc import Collection
from uuid import UUID

from apps.api.database import uuid_array
from apps.catalog.browse.minor import MAX_COUNTED
from apps.core.traversal import Direction, Seeds
from apps.core.vocabulary import Ends
from apps.lineage.browse.scope import Scope


def hidden_edges(scope: Scope, stepped: Seeds, owners: Collection[UUID] = ()) -> int:
    """How many hidden edges leave these datasets, each in its direction, or are these owners'."""
    if not scope.veil:
        return 0
    condition = (
        "source_id = ANY(%(down)s::uuid[]) OR target_id = ANY(%(up)s::uuid[])"
        " OR owner_id = ANY(%(owners)s::uuid[])"
    )
    [(count,)] = scope.fetch(
        f"SELECT count(*) FROM ({hidden_edges_sql(scope, condition)}) edge",
        up=uuid_array(stepped.get(Direction.UPSTREAM, ())),
        down=uuid_array(stepped.get(Direction.DOWNSTREAM, ())),
        owners=uuid_array(owners),
    )
    return int(count)


def some_hidden_edges(scope: Scope) -> int:
    """Of the whole estate, counted no further than a list does."""
    edges = f"{hidden_edges_sql(scope)} ORDER BY source_id, target_id LIMIT {MAX_COUNTED + 1}"
    return int(scope.fetch(f"SELECT count(*) FROM ({edges}) edge")[0][0])


def hidden_edges_sql(scope: Scope, condition: str = "true") -> str:
    """As `Scope.edges_sql`. An edge that also has visible evidence is not hidden."""
    return f"""
        SELECT source_id, target_id, min(kind) AS kind FROM lineage_hiddenevidence apart
        WHERE ends = '{Ends.DATASETS}' AND {scope.period_sql} AND ({condition}) AND NOT EXISTS (
            SELECT FROM lineage_evidence WHERE source_id = apart.source_id AND target_id = apart.target_id
              AND ends = '{Ends.DATASETS}' AND {scope.period_sql} OFFSET 0
        )
        GROUP BY source_id, target_id
    """


def sentence(count: int) -> str:
    return f"{count:,} hidden edge{' was' if count == 1 else 's were'} not followed."
