"""Marquez's shapes. The names are prefixed because the OpenAPI schema has one space for all replies.

`omitted` is our addition: how many of the results that were asked for a cap has left out.
"""

from datetime import UTC, datetime
from typing import Any, Literal
from uuid import UUID

from msgspec import Struct

from apps.core.vocabulary import Ref

Facets = dict[str, Any]

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
"""Stands in for a time that Marquez always has, on something that no event has dated."""


class _Camel(Struct, rename="camel"):
    pass


class MarquezError(_Camel):
    """Marquez's fields, and then Headwater's."""

    code: int
    message: str
    errors: list[str]
    error: str
    field: str | None


class MarquezNamespace(_Camel):
    name: str
    created_at: datetime
    updated_at: datetime
    owner_name: str = "anonymous"
    description: str | None = None
    is_hidden: bool = False


class MarquezSource(_Camel):
    type: str
    name: str
    created_at: datetime
    updated_at: datetime
    connection_url: str
    description: str | None = None


class MarquezTag(_Camel):
    name: str
    description: str | None = None


class MarquezVersionId(_Camel):
    namespace: str
    name: str
    version: UUID


class MarquezUse(_Camel):
    dataset_version_id: MarquezVersionId
    facets: Facets


class MarquezRun(_Camel):
    id: UUID
    state: str
    created_at: datetime
    updated_at: datetime
    nominal_start_time: datetime | None
    nominal_end_time: datetime | None
    started_at: datetime | None
    ended_at: datetime | None
    duration_ms: int | None
    args: dict[str, str]
    job_version: MarquezVersionId
    input_dataset_versions: list[MarquezUse]
    output_dataset_versions: list[MarquezUse]
    facets: Facets
    omitted_facets: int
    omitted_datasets: int


class MarquezRunFacets(_Camel):
    run_id: UUID
    facets: Facets
    omitted_facets: int


class MarquezField(_Camel):
    name: str
    type: str
    tags: list[str]
    description: str | None


class MarquezInputField(_Camel):
    namespace: str
    dataset: str
    field: str
    transformation_description: str | None
    transformation_type: str | None


class MarquezFieldLineage(_Camel):
    name: str
    input_fields: list[MarquezInputField]
    transformation_description: str | None
    transformation_type: str | None


class _Described(_Camel):
    type: Literal["DB_TABLE"]
    name: str
    physical_name: str
    namespace: str
    source_name: str
    created_at: datetime
    fields: list[MarquezField]
    tags: list[str]
    description: str | None
    facets: Facets


class MarquezDataset(_Described):
    id: Ref
    updated_at: datetime
    last_modified_at: datetime | None
    last_lifecycle_state: str
    column_lineage: list[MarquezFieldLineage] | None
    current_version: UUID
    deleted: bool


class MarquezDatasetVersion(_Described):
    id: MarquezVersionId
    version: UUID
    lifecycle_state: str
    created_by_run: MarquezRun | None


class _Work(_Camel):
    name: str
    namespace: str
    created_at: datetime
    inputs: list[Ref]
    outputs: list[Ref]
    omitted_datasets: int
    location: str | None
    latest_run: MarquezRun | None
    facets: Facets


class MarquezJob(_Work):
    id: Ref
    type: Literal["BATCH", "STREAM", "SERVICE"]
    simple_name: str
    parent_job_name: str | None
    parent_job_uuid: UUID | None
    updated_at: datetime
    description: str | None
    latest_runs: list[MarquezRun]
    current_version: UUID
    tags: list[str]


class MarquezJobVersion(_Work):
    id: MarquezVersionId
    version: UUID


class MarquezEdge(_Camel):
    origin: str
    destination: str


class MarquezDatasetEdge(MarquezEdge):
    evidence: str


class MarquezNode(_Camel):
    id: str
    type: Literal["DATASET", "JOB"]
    data: Any
    in_edges: list[MarquezEdge]
    out_edges: list[MarquezEdge]


class MarquezGraph(_Camel):
    graph: list[MarquezNode]
    dataset_edges: list[MarquezDatasetEdge]
    omitted: int


class MarquezColumnInput(MarquezInputField):
    dataset_version: UUID


class MarquezColumn(MarquezColumnInput):
    field_type: str | None
    input_fields: list[MarquezColumnInput]


class MarquezColumnNode(_Camel):
    id: str
    type: Literal["DATASET_FIELD"]
    data: MarquezColumn
    in_edges: list[MarquezEdge]
    out_edges: list[MarquezEdge]


class MarquezColumnGraph(_Camel):
    graph: list[MarquezColumnNode]
    omitted: int


class MarquezMatch(_Camel):
    type: str
    name: str
    namespace: str
    updated_at: datetime
    node_id: str


class _Page(_Camel):
    total_count: int
    omitted: int


class MarquezNamespaces(_Page):
    namespaces: list[MarquezNamespace]


class MarquezSources(_Page):
    sources: list[MarquezSource]


class MarquezTags(_Page):
    tags: list[MarquezTag]


class MarquezDatasets(_Page):
    datasets: list[MarquezDataset]


class MarquezDatasetVersions(_Page):
    versions: list[MarquezDatasetVersion]


class MarquezJobs(_Page):
    jobs: list[MarquezJob]


class MarquezJobVersions(_Page):
    versions: list[MarquezJobVersion]


class MarquezRuns(_Page):
    runs: list[MarquezRun]


class MarquezEvents(_Page):
    events: list[Any]


class MarquezMatches(_Page):
    results: list[MarquezMatch]
