"""Serves the front end's page at every address that nothing else answers."""

from pathlib import Path

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import get_script_prefix
from django.utils.html import format_html
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, ensure_csrf_cookie
from django.views.decorators.http import require_safe

INDEX = Path(__file__).parent / "static" / "explorer" / "index.html"
HOSTING_MARK = '<meta name="headwater-base" content="/" />'


@csrf_exempt  # So that a producer which posts to the wrong address is told 405 rather than about CSRF.
@require_safe
@never_cache
@ensure_csrf_cookie
def shell(request: HttpRequest) -> HttpResponse:
    """The page holds no data, so it needs no sign-in. It names hashed assets, so it must not be cached."""
    try:
        page = INDEX.read_text(encoding="utf-8")
    except FileNotFoundError:
        return render(request, "explorer/not_built.html", status=503)
    # The build names its assets relative to itself, but the page is served at every depth.
    page = page.replace('="./', f'="{settings.STATIC_URL}explorer/')
    return HttpResponse(page.replace(HOSTING_MARK, _hosting_tags(request)))


def _hosting_tags(request: HttpRequest) -> str:
    """frontend/src/lib/hosting.ts reads them."""
    return format_html(
        '<meta name="headwater-base" content="{}" />'
        '<meta name="headwater-csrf-cookie" content="{}" />'
        '<meta name="headwater-nonce" nonce="{}" />',
        get_script_prefix(),
        settings.CSRF_COOKIE_NAME,
        request.csp_nonce,  # type: ignore[attr-defined]
    )


@csrf_exempt
def unknown_route(request: HttpRequest) -> JsonResponse:
    listing = f"{get_script_prefix()}api/docs lists the routes."
    hint = "Routes have no trailing slash." if request.path.endswith("/") else listing
    return JsonResponse({"error": f"There is no route {request.path}. {hint}", "field": None}, status=404)
