import json

from apps.events import services
from tests.support.events import DB, JOBS


def put(api, **body):
    return api.put("/api/hiding", json.dumps(body), content_type="application/json")


def hide(api, kind, name=None, namespace=None, **more):
    """A dataset or a job by its short name, or a namespace."""
    namespace = namespace or (DB if kind.startswith("dataset") else JOBS)
    reply = put(api, kind=kind, namespace=namespace, name=name, **more)
    assert reply.status_code == 200, reply.content
    services.drain()
    return reply.json()


def restore(api, kind, name=None, namespace=None):
    return hide(api, kind, name, namespace, hidden=False)


def listed(api, path, **parameters):
    """The names in a list, and how many are hidden."""
    page = api.json(f"/api/{path}", **parameters)
    return [row.get("name") or row["job"]["name"] for row in page["results"]], page["hidden"]["count"]
