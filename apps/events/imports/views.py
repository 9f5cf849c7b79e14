import msgspec
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.permissions import IsKnown, require_namespace
from apps.api.errors import Error
from apps.core.vocabulary import Ref
from apps.events.bodies import read_body
from apps.events.imports.held import definitions_held
from apps.formats.definitions.contract import Held
from apps.formats.values import InvalidEvent

MAX_JOBS = 10_000
_MAX_QUESTION_BYTES = 16 * 1024 * 1024


class DefinitionsQuestion(Struct):
    jobs: list[Ref]


class DefinitionsHeld(Struct):
    results: list[Held]


class DefinitionsView(APIView):
    permission_classes = [IsKnown]  # A check asks too, with a read token.

    @extend_schema(
        operation_id="held_definitions",
        tags=["ingest"],
        request={"application/json": DefinitionsQuestion},
        responses={200: DefinitionsHeld, 400: Error},
    )
    def post(self, request: Request) -> Response:
        """The latest definition of each of these jobs that has one. An importer sends only what differs."""
        try:
            body = read_body(request._request, _MAX_QUESTION_BYTES)
            jobs = msgspec.json.decode(body, type=DefinitionsQuestion).jobs
        except (InvalidEvent, msgspec.DecodeError, UnicodeError, RecursionError) as error:
            return Response(
                Error(f"The body must list `jobs` by namespace and name. {error}", "jobs"), status=400
            )
        if len(jobs) > MAX_JOBS:
            return Response(Error(f"jobs: Ask for at most {MAX_JOBS:,} at a time.", "jobs"), status=400)
        for job in jobs:
            require_namespace(request, job.namespace)
        return Response(DefinitionsHeld(list(definitions_held(jobs).values())))
