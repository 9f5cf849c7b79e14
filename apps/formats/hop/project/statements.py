"""What a node's SQL reads and writes."""

from functools import lru_cache
from uuid import UUID
from xml.etree.ElementTree import Element

from apps.core import ids, naming
from apps.core.documents import ColumnPair
from apps.core.sql.script import Script
from apps.core.sql.tables import Columns, TableName
from apps.core.sql.traces import Flow, Trace
from apps.core.sql.tracing import trace
from apps.core.vocabulary import Ref
from apps.formats import sql
from apps.formats.hop.project import listing, tags, topics
from apps.formats.hop.project.connections import Database
from apps.formats.hop.project.graphs import Dynamic, Mapped, Node, Role
from apps.formats.hop.project.locations import file_ref
from apps.formats.hop.project.places import Sql
from apps.formats.hop.project.scopes import Scope
from apps.formats.hop.project.targets import Target
from apps.formats.redaction import redact_text

_STREAM = ids.id_of("the rows that a node hands on")
_EVERY_COLUMN = "every column"
"""No table's columns are known, so each is given this one. Where it comes out, a `*` has passed it."""


class _Tables:
    """The catalog of one statement: names are completed from its connection."""

    def __init__(self, database: Database, marks_stars: bool) -> None:
        self._database = database
        self._marks_stars = marks_stars
        self.refs: dict[UUID, Ref] = {}
        self.files: set[UUID] = set()

    def resolve(self, table: TableName) -> UUID:
        if table.path:
            ref = file_ref(table.path)
        else:
            ref = self._database.table(
                *(self._database.identifier(part.text, part.quoted) for part in table.parts)
            )
        dataset = naming.resolve(ref).id
        self.refs.setdefault(dataset, ref)
        self.files |= {dataset} if table.path else set()
        return dataset

    def columns(self, dataset: UUID) -> Columns | None:
        return Columns((_EVERY_COLUMN,), complete=False) if self._marks_stars and dataset != _STREAM else None


def add_sql(scope: Scope, node: Node, element: Element, place: Sql, role: Role) -> None:
    """A reader hands on the rows of its query. A writer runs a script."""
    from_file = place.from_file and tags.holds(element, place.from_file)
    text = scope.script(node, tags.text(element, place.file)) if from_file else tags.raw(element, place.text)
    database = scope.database(node, tags.text(element, place.connection), bool(text and text.strip()))
    if text:
        expanded = scope.variables.expand(text) if tags.holds(element, place.expands) else text
        node.sql = redact_text(expanded, "sql")
    if database is None or not (node.sql or from_file):
        return
    found = Trace()
    tables = _Tables(database, marks_stars=role == "read")
    if node.sql:
        script = _parsed(node.sql, sql.dialect_of(database.platform) or scope.library.context.options.dialect)
        found = trace([script], tables, _STREAM if role == "read" else None)
    for problem in found.problems:
        scope.tell(node, problem, topics.SQL)
    if found.problems:
        scope.tell_unresolved(node, node.sql or "")
    if found.problems or not node.sql:
        namespace = database.namespace if database.platform and "${" not in database.namespace else None
        node.dynamic += [Dynamic(each, "table", namespace) for each in dict.fromkeys(("read", role))]
    if role == "read":
        _add_query(scope, node, found, tables)
    else:
        _add_script(scope, node, found, tables)


def _add_query(scope: Scope, node: Node, found: Trace, tables: _Tables) -> None:
    flows = {flow.source: flow for flow in found.flows if flow.target == _STREAM}
    for dataset in sorted(flows.keys() | found.selects, key=tables.refs.__getitem__):
        pairs = flows[dataset].columns if dataset in flows else ()
        fields = [each for pair in pairs for each in _mapped(pair)]
        has_star = any(pair.target_column == _EVERY_COLUMN for pair in pairs)
        kind, target = "file" if dataset in tables.files else "table", Target(tables.refs[dataset])
        if has_star:
            listing.add(scope, node, "read", kind, target, "all")
        if fields or not has_star:
            listing.add(scope, node, "read", kind, target, fields)


def _mapped(pair: ColumnPair) -> list[Mapped]:
    if pair.source_column in (None, _EVERY_COLUMN) or pair.target_column == _EVERY_COLUMN:
        return []
    field, column = pair.target_column, pair.source_column
    return [
        Mapped(
            field,
            column,
            None if how.subtype == "IDENTITY" else how.subtype,
            how.description if how.subtype != "IDENTITY" else None,
        )
        for how in pair.transformations
    ] or [Mapped(field, column)]


def _add_script(scope: Scope, node: Node, found: Trace, tables: _Tables) -> None:
    flows: list[Flow] = [flow for flow in found.flows if not flow.in_place]
    sides: tuple[tuple[Role, set[UUID]], ...] = (
        ("read", {flow.source for flow in flows} | found.selects),
        ("write", found.writes),
    )
    for role, datasets in sides:
        for dataset in sorted(datasets, key=tables.refs.__getitem__):
            kind = "file" if dataset in tables.files else "table"
            listing.add(scope, node, role, kind, Target(tables.refs[dataset]), [])
    sources: dict[Ref, list[Ref]] = {tables.refs[dataset]: [] for dataset in found.writes}
    columns = {}
    for flow in flows:
        source, target = tables.refs[flow.source], tables.refs[flow.target]
        sources[target].append(source)
        columns[source, target] = flow.columns
    listing.pair(node, sources, columns)


@lru_cache(maxsize=1024)
def _parsed(text: str, dialect: str | None) -> Script:
    return sql.parse(text, dialect)
