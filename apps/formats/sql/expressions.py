"""The columns and subqueries that an expression reads, and the part that each plays."""

import re
from collections.abc import Callable, Iterator, Mapping

from sqlglot import exp

from apps.core.sql.script import Expression, Role, Use, combined
from apps.formats.sql.dialects import word_set
from apps.formats.sql.drafts import Draft
from apps.formats.sql.limits import MAX_DESCRIPTION
from apps.formats.sql.trees import written

_MASKS = re.compile(
    r"count|count_if|count_big|approx_distinct|md5\w*|sha\d*(?:_\w+|digest)?|\w*hash\w*|mask\w*|crc32|digest|hmac"
    r"|\w*encrypt\w*|crypt|farm_fingerprint|\w*checksum"
)
_NOT_COLUMNS = word_set(
    """default sysdate systimestamp current_user session_user system_user current_schema current_role
    current_date current_time _table_suffix _partitiontime _partitiondate
    current_timestamp localtime localtimestamp"""
)
_ORACLE_WORDS = frozenset({"rownum", "rowid", "level", "connect_by_isleaf", "sqlerrm", "sqlcode"})
_UNITS = word_set("year quarter month week day hour minute second millisecond yy mm dd hh mi ss")
_TAKES_UNIT = re.compile(r"(?:date|time|timestamp|datetime)_?(?:add|diff|part|name|trunc)", re.IGNORECASE)
_UNCHANGED = (exp.Paren, exp.Alias, exp.Ordered, exp.Where, exp.Having, exp.Qualify)


class Expressions:
    """Reads the expressions of one query."""

    def __init__(
        self, draft: Draft, subquery: Callable[[exp.Expr], int], windows: Mapping[str, exp.Expr] | None = None
    ) -> None:
        self._draft = draft
        self._subquery = subquery
        self._windows = windows or {}

    def read(self, node: exp.Expr, name: str | None = None, role: Role = "IDENTITY") -> Expression:
        uses = tuple(dict.fromkeys(self._uses(node, role)))
        self._draft.context.budget.spend(20 * len(uses))
        plain = not uses or (len(uses) == 1 and uses[0].role == "IDENTITY")
        return Expression(name, uses, None if plain else self.describe(node))

    def describe(self, node: exp.Expr) -> str:
        while isinstance(node, _UNCHANGED[1:]):
            node = node.this
        sql = self._draft.hidden.text(written(node, MAX_DESCRIPTION * 4))
        return sql if len(sql) <= MAX_DESCRIPTION else sql[: MAX_DESCRIPTION - 1] + "…"

    def _uses(self, root: exp.Expr, role: Role) -> Iterator[Use]:
        # A stack, because a long chain of ORs is as deep as it is long.
        stack = [(root, role, False)]
        while stack:
            node, role, masking = stack.pop()
            if isinstance(node, exp.Column):
                yield from self._column(node, role, masking)
            elif isinstance(node, exp.Star):
                if not isinstance(node.parent, exp.Count):
                    yield Use(("*",), role=role, masking=masking)
            elif isinstance(node, exp.Exists) and isinstance(node.this, exp.Query):
                yield Use(query=self._subquery(node.this), exists=True, role=role)
            elif isinstance(node, exp.Query | exp.Table):
                yield Use(query=self._subquery(node), role=role, masking=masking)
            elif isinstance(node, exp.Parameter | exp.PositionalColumn):
                if self._draft.dialect in ("snowflake", "duckdb") and node.name.isdigit():
                    yield Use()
            elif not isinstance(node, exp.Literal | exp.Identifier | exp.DataType | exp.NextValueFor):
                masking = masking or (
                    isinstance(node, exp.Func) and bool(_MASKS.fullmatch(function_name(node)[:200]))
                )
                for child, part in reversed(list(self._children(node))):
                    inner = combined(role, part)
                    stack.append((child, inner, masking and inner in ("TRANSFORMATION", "AGGREGATION")))

    def _column(self, node: exp.Column, role: Role, masking: bool) -> Iterator[Use]:
        draft = self._draft
        texts = [part.name.lower() for part in node.parts]
        if not isinstance(node.this, exp.Identifier | exp.Star):
            yield Use()
        elif draft.hidden.is_whole(texts[-1]):
            if len(texts) > 1 or draft.hidden.is_macro(texts[-1]):
                yield Use()
        elif draft.hidden.pattern(texts[-1]):
            yield Use()
        elif node.is_star:
            if not isinstance(node.parent, exp.Count):
                yield Use((*map(draft.name, node.parts[:-1]), "*"), role=role, masking=masking)
        elif node.this.args.get("quoted") or not self._is_value(texts):
            yield Use(tuple(map(draft.name, node.parts)), role=role, masking=masking)

    def _is_value(self, words: list[str]) -> bool:
        """Whether what looks like a column is a keyword, a variable or a sequence."""
        blocks = self._draft.context.blocks
        if len(words) > 1:
            return words[-1] in ("nextval", "currval")
        if words[0] == "user":
            return self._draft.dialect in ("postgres", "redshift", "tsql", "oracle")
        is_oracles = self._draft.dialect == "oracle" and words[0] in _ORACLE_WORDS
        return is_oracles or words[0] in _NOT_COLUMNS or words[0] in blocks.variables or words[0] == "rownum"

    def _children(self, node: exp.Expr) -> Iterator[tuple[exp.Expr, Role]]:
        if isinstance(node, exp.Window):
            yield node.this, "TRANSFORMATION"
            yield from ((key, "WINDOW") for key in self._window_keys(node))
            return
        is_aggregate = isinstance(node, exp.AggFunc) and not isinstance(node, exp.Lag | exp.Lead)
        usual: Role = "IDENTITY" if isinstance(node, _UNCHANGED) else "TRANSFORMATION"
        children = list(node.iter_expressions())
        for index, child in enumerate(children):
            if index == 0 and child.name.lower() in _UNITS and _TAKES_UNIT.fullmatch(function_name(node)):
                continue
            if _decides(node, child, len(children)):
                yield child, "CONDITIONAL"
            elif isinstance(node, exp.Order) and child.arg_key == "expressions":
                ranks = isinstance(node.parent, exp.WithinGroup) and not any(
                    node.parent.this.find_all(exp.Column)
                )
                yield child, "AGGREGATION" if ranks else "WINDOW"
            else:
                yield child, "AGGREGATION" if is_aggregate else usual

    def _window_keys(self, window: exp.Expr | None) -> Iterator[exp.Expr]:
        for _ in range(len(self._windows) + 1):
            if window is None:
                return
            yield from window.args.get("partition_by") or ()
            yield from window.args["order"].expressions if window.args.get("order") else ()
            window = self._windows.get(window.text("alias").lower())


def function_name(node: exp.Expr) -> str:
    if isinstance(node, exp.Anonymous):
        return node.name.lower()
    return node.sql_name().lower() if isinstance(node, exp.Func) else ""


def _decides(node: exp.Expr, child: exp.Expr, count: int) -> bool:
    """Whether the child only chooses among values."""
    if isinstance(node, exp.DecodeCase):
        index = child.index or 0
        return index == 0 or (index % 2 == 1 and index < count - 1)
    if isinstance(node, exp.Filter):
        return child.arg_key == "expression"
    return isinstance(node, exp.Case | exp.If | exp.Nvl2) and child.arg_key == "this"
