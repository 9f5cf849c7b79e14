from urllib.parse import quote

from tests.support.events import run_id

V1 = "/api/v1"
RUN = run_id(("job0", 0))


def below(namespace, *parts):
    return "/".join([f"{V1}/namespaces", *(quote(part, safe="") for part in (namespace, *parts))])


def drawn(api, node, **parameters):
    """The links of a lineage graph, as "a>job"."""
    nodes = api.json(f"{V1}/lineage", nodeId=node, **parameters)["graph"]
    names = {each["id"]: each["data"]["name"] for each in nodes}
    ways = [
        {f"{names[edge['origin']]}>{names[edge['destination']]}" for each in nodes for edge in each[way]}
        for way in ("inEdges", "outEdges")
    ]
    assert ways[0] == ways[1]
    return ways[0]


def facet(**fields):
    return {"_producer": "https://example.com", "_schemaURL": "https://example.com", **fields}
