"""The route that takes uploads."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import HttpRequest
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.permissions import CanIngestWithin, caller_namespaces
from apps.api.errors import Error
from apps.events import backlog
from apps.events.confinement import OutsideNamespaces
from apps.events.imports.services import ImportSummary, upload_import
from apps.formats.definitions.contract import BadOption, Options, Unusable
from apps.formats.definitions.importing import read_variables
from apps.formats.definitions.uploads import Upload


def _text(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=500, help_text=help_text)


def _files(help_text: str, **options: Any) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.FileField(allow_empty_file=True), help_text=help_text, **options
    )


class ImportForm(serializers.Serializer[None]):
    files = _files("Zips, or single files.", allow_empty=False)
    environments = _files("Hop environment files, or kettle.properties. Later files win.", required=False)
    variables = serializers.ListField(
        child=serializers.CharField(allow_blank=True), required=False, help_text="Each is NAME=VALUE."
    )
    datasources = serializers.ListField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="DolphinScheduler's datasources. Each is ID=NAMESPACE[/DATABASE[/SCHEMA]].",
    )
    namespace = _text("The job namespace.")
    project = _text("The Hop project's name.")
    dialect = _text("The dialect of SQL whose file or connection names none.")
    dataset_namespace = _text("Where the tables of SQL files are.")
    database = _text("The database of tables that SQL files name without one.")
    schema = _text("The schema of tables that SQL files name without one.")


class _TooLarge(exceptions.APIException):
    status_code = 413


class _InMemory(MemoryFileUploadHandler):
    """Django would put a large upload in a temporary file, passwords and all."""

    def handle_raw_input(
        self, input_data: Any, META: Any, content_length: int, boundary: str, encoding: str | None = None
    ) -> None:
        limit = settings.HEADWATER_MAX_BODY_BYTES
        if content_length > limit:
            raise _TooLarge(f"The upload is larger than {limit // 2**20} MB (HEADWATER_MAX_BODY_MB).")
        self.activated = True


class InMemoryUploads(APIView):
    parser_classes = [MultiPartParser]

    def initialize_request(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Request:
        # This early because the check of a session's CSRF token reads the body.
        request.upload_handlers = [_InMemory(request)]
        return super().initialize_request(request, *args, **kwargs)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, SuspiciousOperation):
            most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
            exc = _TooLarge(f"The form has more than {most} files, or too much text. Put the files in a zip.")
        return super().handle_exception(exc)


class UploadView(InMemoryUploads):
    permission_classes = [CanIngestWithin]

    @extend_schema(
        operation_id="import_files",
        tags=["ingest"],
        request={"multipart/form-data": ImportForm},
        responses={200: ImportSummary, 400: Error, 413: Error, 503: Error},
    )
    def post(self, request: Request) -> Response:
        """Reads definitions and events as `headwater import` does. Only events are kept."""
        backlog.refuse_if_full()
        return self.answer(request, partial(upload_import, namespaces=caller_namespaces(request)))

    def answer(self, request: Request, act: Callable[[Upload, Options], object]) -> Response:
        form = ImportForm(data=request.data)
        form.is_valid(raise_exception=True)
        given, upload = dict(form.validated_data), Upload()
        for file in given.pop("files"):
            try:
                upload.add(file.name, file.read())
            except Unusable as error:
                return Response(Error(f"{file.name}: {error}", "files"), status=400)
        environments = tuple(
            upload.add_environment(each.name, each.read()) for each in given.pop("environments", ())
        )
        try:
            variables = read_variables(filter(None, given.pop("variables", ())))
            datasources = tuple(filter(None, given.pop("datasources", ())))
            texts = {name: value or None for name, value in given.items()}
            options = Options(
                environments=environments, variables=variables, datasources=datasources, **texts
            )
            return Response(act(upload, options))
        except BadOption as error:
            return Response(Error(str(error), error.option), status=400)
        except OutsideNamespaces as error:
            return Response(Error(str(error), error.field), status=403)
