from typing import Any

import msgspec
from django.conf import settings
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.permissions import CanRead
from apps.api.errors import Error
from apps.changes.check.replies import CheckProblem, CheckReport, FilesCheckReport
from apps.changes.check.report import Proposal, check
from apps.events.bodies import read_body
from apps.events.imports.services import upload_read
from apps.events.imports.upload_view import ImportForm, UploadView
from apps.formats import decoding
from apps.formats.definitions.contract import Options
from apps.formats.definitions.uploads import Upload
from apps.formats.redaction import redact_text
from apps.formats.values import InvalidEvent, TooLarge


class ProposedDefinition(Struct):
    """`event` is a JobEvent, or a graph event with no run. `file` is only for the report."""

    event: dict[str, Any]
    file: str = ""


class CheckQuestion(Struct):
    definitions: list[ProposedDefinition]


class CheckView(APIView):
    @extend_schema(
        operation_id="check_definitions",
        request={"application/json": CheckQuestion},
        responses={200: CheckReport, 400: Error, 413: Error, 422: Error},
    )
    def post(self, request: Request) -> Response:
        """What sending these definitions would change, and what that would break. Nothing is stored."""
        try:
            body = read_body(request._request, settings.HEADWATER_MAX_BODY_BYTES)
            decoding.check_count(body)
            definitions = msgspec.json.decode(body, type=CheckQuestion).definitions
        except (InvalidEvent, msgspec.DecodeError, UnicodeError, RecursionError) as error:
            status = 413 if isinstance(error, TooLarge) else 400
            return Response(Error(f"The body cannot be used: {error}", "definitions"), status=status)
        return Response(check([Proposal(each.file, msgspec.json.encode(each.event)) for each in definitions]))


class CheckFilesView(UploadView):
    permission_classes = [CanRead]  # type: ignore[list-item]

    @extend_schema(
        operation_id="check_files",
        request={"multipart/form-data": ImportForm},
        responses={200: FilesCheckReport, 400: Error, 413: Error, 422: Error},
    )
    def post(self, request: Request) -> Response:
        """What importing the definitions in this upload would change and break. Nothing is stored."""
        return self.answer(request, _upload_check)


def _upload_check(upload: Upload, options: Options) -> FilesCheckReport:
    outcome, _, taken = upload_read(upload, options)
    report = check([Proposal(upload.label(each.definition.path), each.body) for each in outcome.changed])
    refused = [
        CheckProblem(upload.label(each.path), "unusable", redact_text(each.cause))
        for each in [*upload.refused, *outcome.refused]
    ]
    named = {each.file for each in report.problems}
    unparsed = [
        CheckProblem(file, "unparsed", cause) for file, cause in outcome.unparsed(upload) if file not in named
    ]
    report.problems = refused + report.problems + unparsed
    return FilesCheckReport(
        **msgspec.structs.asdict(report),
        read=len(outcome.wholes),
        skipped=sum(file.path not in taken for file in upload.files),
        topics=outcome.topics,
    )
