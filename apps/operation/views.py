"""The probes, and the scrape. `/healthz` is with the webhooks."""

import hashlib
import math
import time
from typing import Any, Literal

from django.db import DatabaseError, InterfaceError
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from rest_framework.exceptions import NotAuthenticated
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.authentication import bearer_secret
from apps.api.routes import OneFormat
from apps.operation import metrics
from apps.operation.readiness import ProbeReport, readiness

REMEMBERED_SECONDS = 600
"""How long after its last scrape a token is still known without the database."""

_scraped_at: dict[bytes, float] = {}


class Alive(Struct):
    status: Literal["ok"]


class _Probe(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]
    content_negotiation_class = OneFormat


class LiveView(_Probe):
    @extend_schema(operation_id="live", tags=["operation"], responses={200: Alive})
    def get(self, request: Request) -> Response:
        """200 whenever the process answers. It asks no other service."""
        return Response(Alive("ok"))


class ReadyView(_Probe):
    @extend_schema(operation_id="ready", tags=["operation"], responses={200: ProbeReport, 503: ProbeReport})
    def get(self, request: Request) -> Response:
        """200 if the database takes writes and has this version's migrations. Else 503, with the reason."""
        report = readiness()
        return Response(report, status=200 if report.status == "ok" else 503)


class MetricsView(APIView):
    """Tokens are in the database, and a scrape matters most when that is down."""

    content_negotiation_class = OneFormat
    _has_database = False
    _is_allowed = False

    def perform_authentication(self, request: Request) -> None:
        """Left to `check_permissions`, which first sees whether the database can do it."""

    def check_permissions(self, request: Request) -> None:
        secret = bearer_secret(request.headers.get("Authorization", ""))
        if not secret and not request.COOKIES:
            raise NotAuthenticated
        key, now = hashlib.sha256(ascii(secret).encode()).digest(), time.monotonic()
        was_allowed = now - _scraped_at.pop(key, -math.inf) < REMEMBERED_SECONDS
        self._has_database = readiness().checks.migrations != "unknown" and self._check_caller(request)
        self._is_allowed = self._has_database or was_allowed
        if self._is_allowed and secret:
            _scraped_at[key] = now

    def _check_caller(self, request: Request) -> bool:
        """False if the database cannot say who it is."""
        try:
            if not (request.auth or request.user.is_authenticated):
                raise NotAuthenticated  # Also where anyone may read lineage.
            super().check_permissions(request)
        except (DatabaseError, InterfaceError):
            return False
        return True

    @extend_schema(
        operation_id="metrics", tags=["operation"], responses={(200, "text/plain"): OpenApiTypes.STR}
    )
    def get(self, request: Request) -> Any:
        """Metrics in Prometheus's text format."""
        if self._is_allowed:
            text = metrics.everything(ask_database=self._has_database)
        else:
            text = metrics.only_the_outage()
        return HttpResponse(text, content_type=CONTENT_TYPE_PLAIN_0_0_4)
