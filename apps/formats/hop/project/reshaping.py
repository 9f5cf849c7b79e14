"""The transforms whose effect on fields takes more than a row of the table in `shapes`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from xml.etree.ElementTree import Element

from apps.formats.hop.project import tags
from apps.formats.hop.project.graphs import Column, Key, Node

_HASHES = frozenset({"CRC32", "ADLER32", "MD5", "SHA1"})
_IN_BRACKETS = re.compile(r'"[^"]*"|\[([^\[\]]+)\]')
_JAVA_VARIABLE = re.compile(
    r"""(?<!\\)"(?:[^"\\]|\\.)*+"|'[^']*'|\bnew\s+[\w.]+|(?<![\w.$])([^\W\d][\w$]*+)(?!\s*\()"""
)
_JAVA_WORDS = frozenset(
    """
    null true false instanceof int long double float boolean char byte short java org
    String Math Long Integer Double Boolean Number Object BigDecimal Date System
    """.split()  # noqa: SIM905
)


def select(node: Node, element: Element) -> None:
    """Its three lists apply one after another, and are folded into one step here."""
    made = {}
    for row in tags.rows(element, "fields/field"):
        if name := tags.raw(row, "name"):
            target = tags.raw(row, "rename") or name
            made[target] = Column(target, [name], "IDENTITY")
    keeps_rest = not made or tags.flag(element, "fields/select_unspecified")
    gone = [column.sources[0] for column in made.values()]
    for name in tags.texts(element, "fields/remove/name"):
        made.pop(_spelling(name, made), None)
        gone.append(name)
    for row in tags.rows(element, "fields/meta"):
        name = _spelling(tags.raw(row, "name"), made)
        if name and (name in made or keeps_rest):
            column = made.pop(name, None) or Column(name, [name], "IDENTITY")
            column.target = tags.raw(row, "rename") or name
            if tags.holds(row, "type?&!type=-,None"):
                column.subtype, column.expression = "TRANSFORMATION", f"as {tags.text(row, 'type')}"
            made[column.target] = column
            gone.append(name)
    node.columns = list(made.values())
    node.passes = "all" if keeps_rest else "none"
    kept = {name.lower() for name in made}
    node.removes = [name for name in dict.fromkeys(gone) if keeps_rest and name.lower() not in kept]


def rename(node: Node, pairs: Iterable[tuple[str, str]]) -> None:
    renamed = {new: old for old, new in pairs if old and new and old != new}
    node.columns += [Column(new, [old], "IDENTITY") for new, old in renamed.items()]
    node.removes += [old for old in renamed.values() if old not in renamed]


def calculate(node: Node, element: Element) -> None:
    for row in tags.rows(element, "calculation"):
        target, function = tags.raw(row, "field_name"), tags.text(row, "calc_type")
        sources = [] if function == "CONSTANT" else tags.texts(row, "field_a|field_b|field_c")
        if target and sources:
            subtype = "IDENTITY" if function == "COPY_FIELD" else "TRANSFORMATION"
            expression = f"{function}({', '.join(sources)})"
            node.columns.append(Column(target, sources, subtype, expression, masking=function in _HASHES))
        elif target:
            node.columns.append(Column(target, []))
        node.removes += [target] if target and tags.flag(row, "remove") else []


def keep_all_rows(node: Node, element: Element) -> None:
    if tags.flag(element, "all_rows"):
        node.passes = "all"


def multiway_keys(node: Node, element: Element) -> None:
    for index, row in enumerate(tags.rows(element, "keys/key")):
        origin = tags.raw(element, f"transform{index}") or None
        node.keys += [Key(field, "JOIN", origin) for field in _comma_list(row.text or "")]


def condition_keys(subtype: str) -> Callable[[Node, Element], None]:
    def add(node: Node, element: Element) -> None:
        # Conditions nest, and nothing else beneath `compare` has these tags.
        compared = (each for compare in element.findall("compare") for each in compare.iter())
        fields = (each.text for each in compared if each.tag in ("leftvalue", "rightvalue"))
        node.keys += [Key(field, subtype) for field in dict.fromkeys(fields) if field and field.strip()]

    return add


def formulas(node: Node, element: Element) -> None:
    for row in tags.rows(element, "formulas/formula|formula"):
        formula = tags.text(row, "formula|formula_string")
        _compute(node, row, formula, _IN_BRACKETS.findall(formula))


def java_expressions(node: Node, element: Element) -> None:
    for row in tags.rows(element, "formula|formulas/formula"):
        code = tags.text(row, "formula_string|formula")
        _compute(node, row, code, (word for word in _JAVA_VARIABLE.findall(code) if word not in _JAVA_WORDS))


def coalesce(node: Node, element: Element) -> None:
    for row in tags.rows(element, "fields/field"):
        if target := tags.raw(row, "name"):
            sources = _comma_list(tags.text(row, "input"))
            node.columns.append(Column(target, sources, "TRANSFORMATION", f"COALESCE({', '.join(sources)})"))


def normalise(node: Node, element: Element) -> None:
    sources: dict[str, list[str]] = defaultdict(list)
    for row in tags.rows(element, "fields/field"):
        if (target := tags.raw(row, "norm")) and (source := tags.raw(row, "name")):
            sources[target].append(source)
    node.columns = [Column(label, []) for label in tags.texts(element, "typefield")]
    node.columns += [Column(target, fields, "IDENTITY") for target, fields in sources.items()]
    node.removes = [field for fields in sources.values() for field in fields if field not in sources]


def _compute(node: Node, row: Element, expression: str, fields: Iterable[str]) -> None:
    if target := tags.raw(row, "replace_field|field_name"):
        sources = [field for field in dict.fromkeys(fields) if field]
        # Without a field it is a constant, which may be anything, a password included.
        node.columns.append(
            Column(target, sources, "TRANSFORMATION", expression) if sources else Column(target, [])
        )


def _comma_list(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _spelling(name: str, known: Iterable[str]) -> str:
    """Hop finds a field whatever its case."""
    return next((each for each in known if each.lower() == name.lower()), name)
