"""Settings for drf-spectacular."""

from typing import Any

from lineage_site.settings.hosting import HEADWATER_BASE_PATH

SPECTACULAR_SETTINGS: dict[str, Any] = {
    "TITLE": "Headwater",
    "DESCRIPTION": (
        "Lineage whose edges are true and can say why. Send a token as `Authorization: Bearer …`. "
        "Lists come in pages: follow `next` until it is null."
    ),
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SERVERS": [{"url": HEADWATER_BASE_PATH}] if HEADWATER_BASE_PATH else [],
    "SCHEMA_PATH_PREFIX": "/api(/v1)?",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["apps.accounts.permissions.IsKnown"],
    # The default hook renames enums, which would move them out from under their references.
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    # The docs page must work offline, so its assets are our own and it calls no validator.
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None, "defaultModelsExpandDepth": 0},
}
