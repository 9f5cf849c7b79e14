"""Inputs that once crashed or stalled a reader."""

import json

import pytest

from scripts.fuzz import readers, running
from tests.support import dolphinscheduler as ds
from tests.support import hop

MANY = 100_000


def in_hop(node, **connection):
    return hop.project({"p.hpl": hop.chain(node)}) | {"metadata/rdbms/dw.json": hop.connection(**connection)}


def in_a_task(task):
    return {"export.json": json.dumps([ds.workflow("w", [task])])}


DEFINITIONS = {
    "a long word as an address": in_hop(hop.write("x"), hostname="", manualUrl="a" * MANY),
    "an address of many schemes": in_hop(hop.write("x"), hostname="", manualUrl="://" * MANY),
    "brackets as a table": in_hop(hop.write("[" * MANY)),
    "brackets as a mask": in_hop(
        hop.node("in", "TextFileInput2", file={"name": "/a", "filemask": "[" * MANY})
    ),
    "escaped quotes in Java": in_hop(hop.node("j", "Janino", formula={"formula_string": '\\"' * MANY})),
    "a long script with many faults": in_hop(
        hop.node("s", "ExecSql", connection="dw", sql="INSERT INTO x;" * 500 + "--" + "${a" * 5 * MANY)
    ),
    "escaped quotes in a task's SQL": in_a_task(ds.sql("t", "SELECT $1 " + "\\'" * MANY)),
}


@pytest.mark.parametrize("files", DEFINITIONS.values(), ids=DEFINITIONS)
def test_a_definition_is_read_within_the_limit(files):
    """The limit is of CPU time, and many times what these take."""
    assert running.attempt(readers.definitions, files) is None
