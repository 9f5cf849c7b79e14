"""Importing an upload. Only the events that come of it are stored."""

import io
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.utils import timezone
from msgspec import Struct

from apps.core import ids
from apps.core.vocabulary import Ref
from apps.events.confinement import OutsideNamespaces, seal_within
from apps.events.imports.held import definitions_held
from apps.events.log import events_append
from apps.events.waking import wake_workers
from apps.formats import decoding, files
from apps.formats.definitions.contract import Context, Definition, Given, Held, Options, Unusable
from apps.formats.definitions.importing import Outcome, format_in, read_definitions
from apps.formats.definitions.summary import Topic
from apps.formats.definitions.uploads import Upload
from apps.formats.envelope import Envelope
from apps.formats.redaction import redact_text
from apps.formats.values import InvalidEvent

MAX_LISTED = 1000
"""Of problems, and of skipped files. All are counted."""

_EVENT_SUFFIXES = (".json", ".jsonl", ".ndjson")
_BATCH_EVENTS = 500
_MAX_FOREIGN = 100
_GZIP = b"\x1f\x8b"


class ImportedDefinition(Struct):
    file: str
    kind: str
    job_id: UUID
    namespace: str
    name: str
    changed: bool


class ImportProblem(Struct):
    file: str
    cause: str


class ImportSummary(Struct):
    stored: int
    """How many events were new."""
    definitions: list[ImportedDefinition]
    events: int
    """How many came from files of events."""
    problems: list[ImportProblem]
    problem_count: int
    topics: list[Topic]
    skipped: list[str]
    skipped_count: int


class Reading(NamedTuple):
    outcome: Outcome
    visible: set[Given]
    taken: set[str]
    """The paths of the definitions, and of the files that they use."""


def upload_read(upload: Upload, options: Options, namespaces: Sequence[str] = ()) -> Reading:
    """Reads an upload's definitions, and stores nothing. Raises BadOption."""

    def held(jobs: Sequence[Ref]) -> dict[Ref, Held]:
        # Or a limited token would be told that what it may not send is unchanged.
        return definitions_held([job for job in jobs if not namespaces or job.namespace in namespaces])

    visible = [file for file in upload.files if "/." not in file.path.removeprefix(file.root)]
    context = Context(upload, options, held)
    definitions = [file for file in visible if format_in(upload, file.path)]
    outcome = read_definitions(definitions, context, timezone.now())
    return Reading(outcome, set(visible), context.used | {file.path for file in definitions})


def upload_import(upload: Upload, options: Options, namespaces: Sequence[str] = ()) -> ImportSummary:
    """Raises BadOption before anything is stored, and OutsideNamespaces if that leaves nothing to store."""
    outcome, visible, taken = upload_read(upload, options, namespaces)
    run = _Import(upload, outcome.topics, namespaces)
    for refused in [*upload.refused, *outcome.refused]:
        run.problem(refused.path, refused.cause)
    for changed in outcome.changed:
        if run.store(changed.definition.path, changed.body):
            run.note(changed.definition, changed=True)
    for definition in outcome.unchanged:
        run.note(definition, changed=False)
    for file in upload.files:
        if not (file.path in taken or (file in visible and run.read_events(file))):
            run.skip(file.path)
    run.flush()
    if run.outside and not (run.summary.stored or run.summary.definitions or run.summary.events):
        raise run.outside
    return run.summary


class _Import:
    def __init__(self, upload: Upload, topics: list[Topic], namespaces: Sequence[str]) -> None:
        self._upload = upload
        self._namespaces = namespaces
        self.outside: OutsideNamespaces | None = None
        self._waiting: list[Envelope] = []
        self.summary = ImportSummary(0, [], 0, [], 0, topics, [], 0)

    def store(self, place: str, body: bytes) -> bool:
        try:
            if len(body) > settings.HEADWATER_MAX_BODY_BYTES:
                raise InvalidEvent("Its event is larger than the server accepts (HEADWATER_MAX_BODY_MB).")
            self._waiting.append(seal_within(body, self._namespaces))
        except InvalidEvent as error:
            if isinstance(error, OutsideNamespaces):
                self.outside = error
            self.problem(place, str(error))
            return False
        if len(self._waiting) >= _BATCH_EVENTS:
            self.flush()
        return True

    def flush(self) -> None:
        self.summary.stored += events_append(self._waiting)
        self._waiting = []
        wake_workers()

    def read_events(self, file: Given) -> bool:
        """False if it is not a file of events."""
        try:
            data = self._upload.read(file.path) if file.path.lower().endswith(_EVENT_SUFFIXES) else None
            decoding.check_count(data or b"")
        except (Unusable, InvalidEvent) as error:
            self.problem(file.path, str(error))
            return True
        # The limits of an upload do not reach inside gzip.
        if not data or data.startswith(_GZIP):
            return False
        if all(
            isinstance(each, files.Problem) and each.foreign for each in islice(_findings(data), _MAX_FOREIGN)
        ):
            return False
        entries = 0
        for finding in _findings(data):
            if isinstance(finding, files.Event):
                self.summary.events += self.store(f"{file.path}:{finding.line}", finding.body)
            elif isinstance(finding, files.Problem):
                self.problem(f"{file.path}:{finding.line}", finding.cause)
            elif isinstance(finding, files.Entered):
                entries += 1
        if entries:
            cause = "`headwater import` brings them in, with a token that has the admin scope."
            self.problem(
                file.path, f"Entries such as manual edges and merges were left out ({entries:,}). {cause}"
            )
        return True

    def note(self, definition: Definition, changed: bool) -> None:
        if definition.part_of:
            return
        job, file = definition.job, self._upload.label(definition.path)
        job_id = ids.job_id(job.namespace, job.name)
        self.summary.definitions.append(
            ImportedDefinition(file, definition.kind, job_id, job.namespace, job.name, changed)
        )

    def problem(self, place: str, cause: str) -> None:
        self.summary.problem_count += 1
        if len(self.summary.problems) < MAX_LISTED:
            self.summary.problems.append(ImportProblem(self._upload.label(place), redact_text(cause)))

    def skip(self, path: str) -> None:
        self.summary.skipped_count += 1
        if len(self.summary.skipped) < MAX_LISTED:
            self.summary.skipped.append(self._upload.label(path))


def _findings(data: bytes) -> Iterator[files.Finding]:
    return files.read_events(io.BytesIO(data), is_log=False)
