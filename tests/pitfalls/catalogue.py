"""Ways in which lineage servers go wrong, each with what must happen instead.

A test says which it proves with `@pytest.mark.pitfall("name")`, and `pytest -m pitfall` runs them all.
"""

PITFALLS = {
    # Edges
    "runs-apart": "What one run of a job read is never paired with what another run wrote.",
    "silent-event": "An event with no datasets takes nothing from the edges that its run has shown.",
    "no-inputs": "A success that names an output but no input closes no edge.",
    "redefinition": "A changed view or a moved task ends its old edges, which stay in the history.",
    "repeats": "An event that is sent again changes nothing.",
    "streaming": "A run that never ends has edges at once, shows in every period, and grows no table.",
    "one-sided-job": "A job that only reads, or only writes, is still shown with its datasets.",
    "several-witnesses": "A pair that several sources report is one edge, with the evidence of each.",
    "hidden-job": "A walk does not pass through a job that has been hidden.",
    "self-edge": "A table that is merged into itself has an edge to itself, and walks still end.",
    "temporary-table": "An edge passes through a temporary table, which belongs to its own job alone.",
    "mapped-tasks": "Instances of a mapped task are one node with a count, and keep its transitions.",
    # Input
    "unstorable-text": "NULs and lone surrogates are replaced in what is read, and kept in the log.",
    "long-text": "No name or text is too long, because indexes hold hashes.",
    "odd-names": "A name may hold any character, and is still found, linked and drawn.",
    "empty-names": "An empty name is turned down with a reason, and breaks no list.",
    "unknown-producer": "Unknown producers and facets, no schema URL and free-form run ids are all taken.",
    "static-events": "Job and dataset events are taken, and make no run.",
    "time-spellings": "A time is taken in any spelling with one meaning. Otherwise its field is named.",
    "large-events": "Tens of megabytes are taken, also as gzip in chunks with no length.",
    "passwords": "No password is stored, shown or logged, wherever it was written.",
    # Order and identity
    "late-start": "A START that comes late or twice reopens nothing, and the earliest is the start.",
    "silent-run": "A run that goes quiet is shown as not heard from, and not as failed.",
    "parents": "A parent that is named once, late, never sent or in a loop gives one link and no hang.",
    "symlink": "A symlink makes a path and a table one dataset, in the past too, and for good.",
    "partitions": "Partition folders are their table, and the run remembers which it used.",
    "quoted-names": "A quoted table keeps its case, and an unquoted one folds as its platform does.",
    "alias-rule": "An alias rule joins two spellings of a host, in the past too.",
    # Columns
    "column-identity": "A column is its dataset and path, whatever its type and however often it is sent.",
    "column-shapes": "Column lineage needs no schema, and both of its shapes keep all that they say.",
    "dropped-column": "A column that a view no longer has loses its edges.",
    # Operation
    "parallel-ingest": "Events of one namespace neither queue for a lock nor deadlock.",
    "retention": "Retention ends on a full database, and leaves the current graph as it was.",
    "cost": "A small answer reads few rows, however large the estate.",
    "budget": "A walk that is cut short says so, and counts what it left out.",
    "wide-pages": "Hundreds of consumers or thousands of columns are folded behind a count.",
    "sub-path": "One setting puts the site under a path behind a proxy, deep links included.",
    "read-only-token": "A read token gets 403 from every route that takes events.",
    "upgrade": "An upgrade does not rewrite the log, and a rebuild goes on in the background and resumes.",
}
