"""Addresses of every GET route in the OpenAPI schema, made of names and ids that a server really has."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

Values = dict[str, str]


class Address(NamedTuple):
    route: str
    """As the schema has it, with its `{parameters}`."""
    values: Values

    @property
    def path(self) -> str:
        return re.sub(
            r"\{(\w+)\}",
            lambda part: quote(self.values[part[1]], safe="", errors="surrogatepass"),
            self.route,
        )

    @property
    def query(self) -> Values:
        return {name: value for name, value in self.values.items() if f"{{{name}}}" not in self.route}


def parameters_of(schema: Any) -> dict[str, dict[str, Any]]:
    """By GET route: the schema of each parameter."""
    return {
        route: {each["name"]: each["schema"] for each in methods["get"].get("parameters", ())}
        for route, methods in schema["paths"].items()
        if "get" in methods
    }


def addresses(schema: Any, get: Callable[..., Any], most: int) -> list[Address]:
    """Each route with each thing that its parameters can name, of `most` things of a kind.

    `get(path, **query)` gives a reply's JSON. An `id` may be of the wrong kind, so not all are found.
    """
    known = list({str(each): each for each in _things(get, most)}.values())
    return [
        Address(route, values | ({"from": "2000-01-01"} if "from" in parameters else {}))
        for route, parameters in parameters_of(schema).items()
        for values in known
        if values.keys() <= parameters.keys() and _required(schema, route) <= values.keys()
    ]


def _required(schema: Any, route: str) -> set[str]:
    return {
        each["name"] for each in schema["paths"][route]["get"].get("parameters", ()) if each.get("required")
    }


def _things(get: Callable[..., Any], most: int) -> Iterator[Values]:
    def rows(path: str, **query: Any) -> list[Any]:
        found = get(path, limit=1000, **query)["results"]
        return list(found[:: max(len(found) // most, 1)][:most])

    def named(row: Any) -> Iterator[Values]:
        yield {"id": row["id"]}
        yield {"namespace": row["namespace"], "name": row["name"]}

    yield {}
    for dataset in rows("/api/datasets"):
        yield from named(dataset)
        yield from ({key: dataset["id"]} for key in ("dataset", "upstream_of"))
        yield from ({"namespace": dataset["namespace"]}, {"q": dataset["name"][:100]})
        as_marquez = {"namespace": dataset["namespace"], "dataset": dataset["name"]}
        yield from (as_marquez, as_marquez | {"version": dataset["id"]})
        yield {"nodeId": f"dataset:{dataset['namespace']}:{dataset['name']}"}
        for column in get("/api/columns", id=dataset["id"])["results"][0]["columns"][:1]:
            yield {"id": dataset["id"], "column": column["column"]}
    for job in rows("/api/jobs", minor=True):
        yield from named(job)
        yield from ({"job": job["id"]}, {"namespace": job["namespace"]})
    for job in get("/api/v1/jobs", limit=most)["jobs"]:
        as_marquez = {"namespace": job["namespace"], "job": job["name"]}
        yield from (as_marquez, as_marquez | {"version": str(job["currentVersion"])})
        yield {"nodeId": f"job:{job['namespace']}:{job['name']}"}
    yield from ({"source": source["name"]} for source in get("/api/v1/sources", limit=1)["sources"])
    for pipeline in rows("/api/pipelines"):
        yield from named(pipeline)
        yield {"pipeline": pipeline["id"]}
        for node in get("/api/pipelines/graph", id=pipeline["id"])["nodes"][:1]:
            yield {"pipeline": pipeline["id"], "node": node["name"]}
    for run in rows("/api/runs", minor=True):
        yield from ({key: run["id"]} for key in ("id", "run_id", "run"))
    yield from ({"id": edge["id"]} for edge in rows("/api/edges", since="2000-01-01"))
    yield from ({"digest": event["digest"]} for event in rows("/api/events"))
