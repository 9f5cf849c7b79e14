"""Small Hop pipelines and workflows, as definitions and as the sink reports their runs."""

from tests.support.events import DAY
from tests.support.sink import (
    definition,
    event,
    file,
    listed,
    passed_on,
    reads,
    stock_run,
    table,
    writes,
)

NAMES = ["read a", "read b", "write x", "write y"]
FLOWS = ["read a", "write x"], ["read b", "write y"]
MYSQL, PROD = "mysql://db:3306", "postgres://prod:5432"
ANY_FILE, ANY_TABLE = {"kind": "file"}, {"kind": "table"}


def two_flows(minute, a, b, x, y, /, **more):
    """Each end is a name, a listed dataset, or a `dynamic` entry."""

    def node(end, key, role):
        if isinstance(end, dict) and "kind" in end:
            return {"dynamic": [end | {"role": role}]}
        return {key: [listed(end) if isinstance(end, str) else end]}

    ends = [node(a, "inputs", "read"), node(b, "inputs", "read")]
    ends += [node(x, "outputs", "write"), node(y, "outputs", "write")]
    nodes = {name: end | more.get(name[-1], {}) for name, end in zip(NAMES, ends, strict=True)}
    return definition(minute, nodes, *FLOWS)


def run_of(minute, a, b, x, y, **options):
    return stock_run(minute, NAMES, reads(a), reads(b), writes(x), writes(y), **options)


def files(*paths):
    return [file(path) for path in paths]


def all_of(kind, *edges):
    return dict.fromkeys(edges, kind)


def pattern(text):
    return {"kind": "file", "pattern": text}


PATHS = ["/in/a.csv", "/in/b.csv", "/out/x.csv", "/out/y.csv"]
TWO = all_of("hops", "/in/a.csv>/out/x.csv", "/in/b.csv>/out/y.csv")
FOUR = all_of("assumed", *(f"{source}>{target}" for source in PATHS[:2] for target in PATHS[2:]))
TABLES = [table(f"crm.public.{name}") for name in "abxy"]
TWO_TABLES = all_of("hops", "crm.public.a>crm.public.x", "crm.public.b>crm.public.y")

SPELLINGS = {
    "the same names": (PATHS, files(*PATHS), TWO),
    "variables": (["${IN}/a.csv", "${IN}/b.csv", "${OUT}/x.csv", "${OUT}/y.csv"], files(*PATHS), TWO),
    "another home": ([f"/home/me{path}" for path in PATHS], files(*PATHS), TWO),
    "stamps": ([*PATHS[:2], pattern("/out/x*.csv"), pattern("/out/y*.csv")], files(*PATHS), TWO),
    "what is left": ([PATHS[0], ANY_FILE, ANY_FILE, PATHS[3]], files(*PATHS), TWO),
    "one base name in two folders": (
        ["${HOME}/a/data.csv", "${HOME}/b/data.csv", *PATHS[2:]],
        files("/a/data.csv", "/b/data.csv", *PATHS[2:]),
        all_of("hops", "/a/data.csv>/out/x.csv", "/b/data.csv>/out/y.csv"),
    ),
    "a variable that holds a bucket": (
        ["${IN}/a.csv", "${IN}/b.csv", *PATHS[2:]],
        files("s3://lake/in/a.csv", "s3://lake/in/b.csv", *PATHS[2:]),
        all_of("hops", "in/a.csv>/out/x.csv", "in/b.csv>/out/y.csv"),
    ),
    "no schema": ([f"crm.{name}" for name in "abxy"], TABLES, TWO_TABLES),
    "another server": ([listed(f"dev.public.{name}", namespace=PROD) for name in "abxy"], TABLES, TWO_TABLES),
    "variables in the connection": (
        [listed(f"${{DB}}.{name}", namespace="postgres://${HOST}:${PORT}") for name in "abxy"],
        TABLES,
        TWO_TABLES,
    ),
    "MySQL's database twice": (
        [listed(f"shop.{name}", namespace=MYSQL) for name in "abxy"],
        [table(name, namespace=MYSQL) for name in ("shop.shop.a", "shop.b", "shop.x", "shop.shop.y")],
        all_of("hops", "shop.a>shop.x", "shop.b>shop.y"),
    ),
}


def stamped_days(days):
    for day in days:
        yield from run_of(day * DAY, *files(*PATHS[:2], f"/out/x_{day}.csv", f"/out/y_{day}.csv"))


def stamped_definition(minute):
    more = {name: {"dynamic": [pattern(f"/out/{name}*.csv*") | {"role": "write"}]} for name in "xy"}
    return two_flows(minute, *PATHS, **more)


def workflow_run(minute, producer=None):
    run = ("w", minute)
    events = [event("START", "w", run, minute), event("COMPLETE", "w", run, minute + 5)]
    for number, (end, name) in enumerate([("FAIL", "1.csv"), ("COMPLETE", "2.csv")], start=1):
        action, copied = (run, number), {"inputs": files(f"/in/{name}"), "outputs": files(f"/done/{name}")}
        events += [
            event("START", "w", run, minute + number, parent=("w", run)),
            event("OTHER", "w", action, minute + number + 0.6 * number - 0.5, **copied),
            event(end, "w", action, minute + number + 0.5, parent=("w", run)),
        ]
    # An action without a run id of its own.
    events.append(event("FAIL", "w", run, minute + 4, parent=("w", run)))
    return [each | {"producer": producer or each["producer"]} for each in events]


A, B, X, Y = (table(name) for name in "abxy")
PROPAGATED = {
    "read a": ([], [A], []),
    "write x": (["read a"], [passed_on(A)], [X]),
    "pass": (["write x"], [passed_on(X)], []),
    "look up b": (["pass"], [B, passed_on(X)], []),
    "write y": (["look up b"], [passed_on(B)], [Y]),
}
