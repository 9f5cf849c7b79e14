from apps.events import services
from apps.lineage import services as lineage
from apps.lineage.models import ManualEdge
from tests.api.support import edge_id, every_page, loads
from tests.support.events import (
    DB,
    START,
    at,
    dropped,
    graph_event,
    lineage_facet,
    run_event,
    run_id,
    with_columns,
)


def why(api, source, target, **parameters):
    return api.json(f"/api/edges/{edge_id(source, target)}", **parameters)


def test_the_list_has_one_row_for_a_pair_with_its_best_evidence(api, ingest):
    ingest(loads("a>x"), run_event("told", 0, job_facets=lineage_facet(x=["a"])))
    (row,) = api.json("/api/edges")["results"]
    assert row["source"] == {"namespace": DB, "name": "a"}
    assert (row["id"], row["evidence"]) == (edge_id("a", "x"), "declared")


def test_pages_cover_every_edge_once_and_keep_their_filters(api, ingest):
    ingest(run_event("load", 0, "abcdefg", "x"), run_event("load", 9, "z", "x"))
    assert api.json("/api/edges", limit=2, at=at(1))["next"].startswith("http://testserver/api/edges?")
    rows = every_page(api, "/api/edges", limit=2, at=at(1))
    assert sorted(row["source"]["name"] for row in rows) == list("abcdefg")


def test_an_unescaped_plus_in_a_time_is_understood(api, ingest):
    ingest(run_event("load", 30, "a", "x"))
    assert api.json("/api/edges?at=2026-03-01T01:00:00+01:00")["results"] == []
    assert len(api.json("/api/edges?at=2026-03-01T01:30:00+01:00")["results"]) == 1


def test_a_sole_edge_names_its_run_and_event(api, ingest):
    event = run_event("load", 5, "ab", "x", run=1)
    ingest(event)
    reply = why(api, "a", "x")
    assert reply["sentence"] == "load wrote only x, so all it read feeds it, a included."
    (item,) = reply["items"]
    assert (item["first_seen"], item["run"]["id"], reply["remedy"]) == (at(5), run_id(1), None)
    assert api.json(f"/api/events/{item['event']}") == event


def test_an_assumed_edge_says_what_would_settle_it(api, ingest):
    ingest(run_event("load", 0, "abc", "xy"))
    reply = why(api, "a", "x")
    assert reply["sentence"] == "load read 3 datasets and wrote 2, and did not say which fed which."
    assert "column lineage" in reply["remedy"]


def test_a_hop_edge_gives_its_path_in_its_version(api, ingest):
    ingest(graph_event("p", 0, [("in", "sort"), ("sort", "out")], {"in": "a"}, {"out": "x"}))
    reply = why(api, "a", "x")
    path = reply["items"][0]["path"]
    assert reply["sentence"] == "In p, “in” reads a, and its rows reach “out”, which writes x, in 2 hops."
    assert path["nodes"] == ["in", "sort", "out"]
    assert path["version"] == api.json("/api/pipelines/graph", id=path["pipeline"]["id"])["version"]


def test_a_column_edge_gives_only_its_own_sources_pairs_and_the_sql(api, ingest):
    output = with_columns("x", total=["a.net", "b.tax"])
    how = {"type": "DIRECT", "subtype": "AGGREGATION"}
    output["facets"]["columnLineage"]["fields"]["total"]["inputFields"][0]["transformations"] = [how]
    ingest(run_event("load", 0, "ab", [output], job_facets={"sql": {"query": "insert …"}}))
    (item,) = why(api, "a", "x")["items"]
    transformations = [how | {"description": None, "masking": False}]
    assert item["columns"] == [{"source": "net", "target": "total", "transformations": transformations}]
    assert item["sql"] == {"query": "insert …", "dialect": None, "statement": None}


def test_a_closed_edge_says_why_and_still_applies_to_its_own_time(api, ingest):
    ingest(run_event("load", 0, "a", "x"), run_event("load", 60, "b", "x"))
    reply = why(api, "a", "x")
    (item,) = reply["items"]
    assert (reply["closed"], reply["applies"], item["closed_at"]) == (True, False, at(60))
    assert (item["closure"], item["closure_sentence"]) == (
        "rewritten",
        "A later run wrote x without reading a.",
    )
    assert why(api, "a", "x", at=at(30))["applies"] is True


def test_the_evidence_of_the_time_asked_about_speaks_first(api, ingest):
    ingest(run_event("guess", 0, "ab", "xy"), run_event("told", 60, job_facets=lineage_facet(x=["a"])))
    assert [item["kind"] for item in why(api, "a", "x")["items"]] == ["declared", "assumed"]
    assert why(api, "a", "x", at=at(30))["evidence"] == "assumed"


def test_a_manual_edge_gives_its_note_and_author(api):
    edge = ManualEdge(
        source_namespace=DB, source_name="a", target_namespace=DB, target_name="x", valid_from=START
    )
    edge.note, edge.author = "Copied by a cron job.", "admin"
    edge.save()
    lineage.manual_edge_changed(edge.id)
    services.drain()
    reply = why(api, "a", "x")
    assert reply["sentence"] == "admin entered that a feeds x."
    assert reply["items"][0]["manual"] == {"id": str(edge.id), "note": edge.note, "author": "admin"}


def test_an_unknown_edge_is_not_found(api, ingest):
    ingest(loads("a>x"))
    assert api.get(f"/api/edges/{edge_id('x', 'a')}").status_code == 404
    assert api.get("/api/edges/nonsense").status_code == 404


def test_an_edge_through_a_temporary_table_names_it(api, ingest):
    script = {"parent": ("script", 1)}
    ingest(
        run_event("fill", 0, "a", ["tmp"], **script),
        run_event("load", 1, ["tmp"], "x", **script),
        run_event("clean", 2, outputs=[dropped("tmp")], **script),
    )
    reply = why(api, "a", "x")
    assert reply["sentence"] == "a feeds x through 1 temporary table, the last read by load."
    assert [table["name"] for table in reply["items"][0]["via"]] == ["tmp"]
