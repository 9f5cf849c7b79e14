"""Runs that differ from what their definitions and the sink's defaults lead one to expect."""

import random

import pytest

from apps.core.derivation import history
from apps.lineage.models import Evidence
from tests.lineage.hop_flows import NAMES, PATHS, SPELLINGS, TWO, all_of, files, run_of, two_flows
from tests.lineage.test_properties import deliver
from tests.support import hop
from tests.support.events import DAY, JOBS, job_ref
from tests.support.sink import definition, file, later_run, listed, reads, stock_run, table, writes
from tests.support.snapshot import forget_everything, snapshot


def warehouse(*names):
    return [table(f"dw.{name}", namespace=hop.WAREHOUSE) for name in names]


def imported(files):
    return list(hop.Read(hop.project(files), namespace=JOBS).events.values())


@pytest.mark.parametrize("facets", [{}, {"dataSource": {"name": "file", "uri": "file://"}}])
def test_a_sink_with_another_producer_is_known_whatever_its_datasets_say(api, ingest, facets):
    def named(path):
        source = {key: each | {"uri": each["uri"] + path} for key, each in facets.items()}
        return file(path) | {"facets": source}

    events = [each | {"producer": "urn:our:etl"} for each in run_of(10, *map(named, PATHS))]
    ingest(events, two_flows(20, *SPELLINGS["variables"][0]))
    assert api.edges() == (TWO if facets else all_of("hops", "a.csv>x.csv", "b.csv>y.csv"))


def test_a_graph_event_may_name_files_as_the_sink_does(api, ingest):
    ends = [listed(f"{name}.csv", namespace=JOBS) for name in "abxy"]
    ingest(two_flows(0, *ends), run_of(10, *files(*PATHS)))
    assert api.edges() == TWO


def test_a_run_may_give_parameters_other_values_than_their_defaults(api, ingest):
    defaults = {"SOURCE": "sample", "FILE": "/in/sample.csv", "TARGET": "scratch", "DAY": "1970"}
    parameters = [{"name": name, "default_value": value} for name, value in defaults.items()]
    nodes = [
        hop.read("a", "SELECT * FROM ${SOURCE}", variables_active=True),
        hop.node("read b", "CSVInput", filename="${FILE}"),
        hop.write("${TARGET}") | {"name": "write x"},
        hop.node("write y", "TextFileOutput", file={"name": "/out/y_${DAY}", "extention": "csv"}),
    ]
    flows = "read a > write x", "read b > write y"
    project = {"p.hpl": hop.pipeline(nodes, *flows, info={"parameters": {"parameter": parameters}})}
    assert not any("${" in each for topic in hop.Read(hop.project(project)).topics.values() for each in topic)
    ingest(imported(project))
    assert api.edges() == all_of("hops", "dw.sample>dw.scratch", "/in/sample.csv>/out/y_1970.csv")

    (a, x), (b, y) = warehouse(*"ax"), files("/in/b.csv", "/out/y_2026.csv")
    ingest(stock_run(10, NAMES, reads(a, sql="SELECT * FROM a"), reads(b), writes(x), writes(y)))
    assert api.edges() == all_of("hops", "dw.a>dw.x", "/in/b.csv>/out/y_2026.csv")


def test_what_the_later_sink_hands_on_is_not_read_even_with_facets(api, ingest):
    a, x, y = (table(f"crm.public.{name}") for name in "axy")
    transforms = {
        "read a": ([], [a], []),
        "write x": (["read a"], [a], [x]),
        "sort": (["write x"], [x], []),
        "write y": (["sort"], [x], [y]),
    }
    ingest(later_run(10, transforms))
    assert api.edges() == all_of("hops", "crm.public.a>crm.public.x", "crm.public.a>crm.public.y")


def test_tables_without_a_connection_are_listed_and_remarked_on(api, ingest):
    project = {"p.hpl": hop.chain(hop.read("a", connection=""), hop.write("x", connection=""))}
    assert ["(none)"] in hop.Read(hop.project(project)).topics.values()
    ingest(imported(project))
    assert api.edges() == {"a>x": "hops"}


def namesake(minute, *ends, **options):
    return two_flows(minute, *ends, **options) | {"job": job_ref("p (b/p.hpl)"), "reportsAs": job_ref("p")}


OTHER_PATHS = ["/in/c.csv", "/in/d.csv", "/out/z.csv", "/out/w.csv"]
OTHER_TWO = all_of("hops", "/in/c.csv>/out/z.csv", "/in/d.csv>/out/w.csv")


@pytest.mark.parametrize("imported_at", [0, 20])
def test_a_run_is_placed_on_the_one_of_several_files_with_its_name_that_fits(api, ingest, imported_at):
    ingest(run_of(10, *files(*OTHER_PATHS)), run_of(12, *files(*PATHS)))
    ingest(two_flows(imported_at, *PATHS), namesake(imported_at, *OTHER_PATHS))
    assert api.edges() == TWO | OTHER_TWO
    for row in api.edge_rows():
        assert "read " in api.json(f"/api/edges/{row['id']}")["sentence"]

    # Each file's new version speaks only for its own runs.
    ingest(definition(30, {"idle": {}}))
    assert api.edges() == OTHER_TWO
    assert Evidence.objects.filter(closed_at=None).count() == 4
    ingest(namesake(40, *OTHER_PATHS[:2], *OTHER_PATHS[:1:-1]))
    assert api.edges() == all_of("hops", "/in/c.csv>/out/w.csv", "/in/d.csv>/out/z.csv")


def test_an_imported_file_whose_name_is_taken_meets_its_runs(api, ingest):
    nodes = [hop.read("a"), hop.read("b"), hop.write("x"), hop.write("y")]
    second = hop.pipeline(nodes, "read a > write x", "read b > write y")
    a, b, x, y = warehouse(*"abxy")
    ingest(stock_run(10, NAMES, reads(a), reads(b), writes(x), writes(y)))
    ingest(imported({"a/p.hpl": hop.chain(hop.read("c"), hop.write("z")), "b/p.hpl": second}))
    assert api.edges() == all_of("hops", "dw.a>dw.x", "dw.b>dw.y", "dw.c>dw.z")


def test_namesakes_give_one_state_in_any_order_and_across_checkpoints(ingest, monkeypatch):
    events = [
        *(each for day in range(8) for each in run_of(day * DAY, *files(*(PATHS, OTHER_PATHS)[day % 2]))),
        two_flows(1.5 * DAY, *PATHS),
        namesake(2.5 * DAY, *OTHER_PATHS),
        namesake(5.5 * DAY, "${IN}/c.csv", *OTHER_PATHS[1:]),
    ]
    monkeypatch.setattr(history, "TAIL", 1000)
    ingest(events)
    expected = snapshot()
    monkeypatch.setattr(history, "TAIL", 1)
    for ordered in (sorted(events, key=lambda each: each["eventTime"]), events[::-1]):
        forget_everything()
        deliver(ordered, random.Random(0))
        assert snapshot() == expected


def test_a_new_default_is_not_overruled_by_a_run_with_the_old_one(api, ingest):
    open_to = {"y": {"dynamic": [{"role": "write", "kind": "file", "pattern": "/out/y*.csv"}]}}
    ingest(two_flows(0, *PATHS, **open_to), run_of(10, *files(*PATHS)))
    ingest(two_flows(20, *PATHS[:3], "/out/y2.csv", **open_to))
    assert api.edges() == all_of("hops", "/in/a.csv>/out/x.csv", "/in/b.csv>/out/y2.csv")
