"""Loaded by schemathesis. Random names are never found, so most requests get real ones instead."""

import json
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import quote

import schemathesis

_KNOWN = json.loads(Path("known.json").read_text())
_SHARE = 0.75
_chance = Random(0)


def before_call(context: Any, case: Any, kwargs: Any) -> None:
    if _chance.random() > _SHARE:
        return
    if choices := _KNOWN["routes"].get(case.path):
        values = _chance.choice(choices)
        # Most routes take only one way to name a thing, and a random cursor would end the request early.
        naming = {"cursor", "namespace", "name", *(name for each in choices for name in each)} - {"from", "q"}
        generated = {name: value for name, value in (case.query or {}).items() if name not in naming}
        in_path = {name for name in values if f"{{{name}}}" in case.path}
        case.path_parameters = {name: quote(values[name], safe="") for name in in_path}
        case.query = {name: values[name] for name in values.keys() - in_path} | generated
    if isinstance(case.body, dict):
        for value in (case.body, *case.body.values()):
            if isinstance(value, dict) and {"namespace", "name"} <= value.keys():
                value.update(_chance.choice(_KNOWN["jobs"]))


def after_call(context: Any, case: Any, response: Any) -> None:
    with Path("replies").open("a") as replies:
        print(case.method.upper(), case.path, response.status_code, file=replies)


def filter_failure(context: Any, failure: Any, case: Any, response: Any) -> bool:
    """The HTTP server refuses an address of over 64 KB itself, with no body."""
    return bool(response.status_code != 414)


schemathesis.hook(filter_failure)
schemathesis.hook(before_call)
schemathesis.hook(after_call)
