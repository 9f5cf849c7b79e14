"""Settings. Everything an operator may change comes from the environment; see docs/settings.md."""

import atexit
import gc
import hashlib
import os

import dj_database_url
import django_stubs_ext

from lineage_site.settings import environment
from lineage_site.settings.access import *  # noqa: F403
from lineage_site.settings.hosting import *  # noqa: F403
from lineage_site.settings.logs import LOGGING as LOGGING
from lineage_site.settings.openapi import SPECTACULAR_SETTINGS as SPECTACULAR_SETTINGS
from lineage_site.settings.retention import HEADWATER_KEEP_EVENTS_DAYS as HEADWATER_KEEP_EVENTS_DAYS
from lineage_site.settings.retention import HEADWATER_KEEP_LOGS_DAYS as HEADWATER_KEEP_LOGS_DAYS
from lineage_site.settings.retention import HEADWATER_KEEP_RUNS_DAYS as HEADWATER_KEEP_RUNS_DAYS

django_stubs_ext.monkeypatch()

# By default the collector runs every few parsed events, and walks every module again at exit.
gc.set_threshold(10_000)
atexit.register(gc.freeze)

MEGABYTE = 1024 * 1024

HEADWATER_ADMIN_TOKEN = os.environ.get("HEADWATER_ADMIN_TOKEN", "")
HEADWATER_MAX_BODY_BYTES = environment.number("HEADWATER_MAX_BODY_MB", 64) * MEGABYTE
HEADWATER_MAX_BATCH_EVENTS = environment.number("HEADWATER_MAX_BATCH_EVENTS", 10_000)
HEADWATER_MAX_BACKLOG = environment.number("HEADWATER_MAX_BACKLOG", 2_000_000)
HEADWATER_QUERY_SECONDS = environment.number("HEADWATER_QUERY_SECONDS", 30)
HEADWATER_WORK_SECONDS = environment.number("HEADWATER_WORK_SECONDS", 300)
HEADWATER_STALE_OUTPUT_DAYS = environment.number("HEADWATER_STALE_OUTPUT_DAYS", 30)
HEADWATER_TIME_ZONE = environment.time_zone("HEADWATER_TIME_ZONE")
HEADWATER_SWEEP_SECONDS = environment.number("HEADWATER_SWEEP_SECONDS", 5)
HEADWATER_SIGN_IN_LINK_HOURS = environment.number("HEADWATER_SIGN_IN_LINK_HOURS", 24)

# Django refuses to sign anything with an empty key, so a server cannot run on a guessable default.
SECRET_KEY = os.environ.get("HEADWATER_SECRET_KEY", "")
DEBUG = environment.switch("HEADWATER_DEBUG")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *environment.items("HEADWATER_ALLOWED_HOSTS")]
CSRF_TRUSTED_ORIGINS = environment.items("HEADWATER_TRUSTED_ORIGINS")

# Cookies ignore the port, so two servers on one host would otherwise sign each other's users out.
SESSION_COOKIE_NAME = f"headwater_{hashlib.sha256(f'cookie name {SECRET_KEY}'.encode()).hexdigest()[:8]}"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]

_database_url = environment.service_url("DATABASE_URL", "postgres:///headwater", "postgres", "postgresql")
DATABASES = {"default": dj_database_url.parse(_database_url, conn_max_age=600, conn_health_checks=True)}
DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 3)
HEADWATER_PGBOUNCER = environment.switch("HEADWATER_PGBOUNCER")
# Such a cursor outlives its transaction, and the next one may be on another connection.
DATABASES["default"]["DISABLE_SERVER_SIDE_CURSORS"] = HEADWATER_PGBOUNCER
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "apps.api",
    "apps.accounts",
    "apps.operation",
    "apps.catalog",
    "apps.lineage",
    "apps.identity",
    "apps.dependencies",
    "apps.events",
    "apps.retention",
    "apps.dolphinscheduler",
    "apps.hiding",
    "apps.explorer",
]

MIDDLEWARE = [
    "csp.middleware.CSPMiddleware",
    "apps.operation.observing.operation_middleware",
    "apps.marquez.slashes.final_slash_middleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "apps.api.deadlines.QueryDeadline",
]

ROOT_URLCONF = "lineage_site.urls"
WSGI_APPLICATION = "lineage_site.wsgi.application"
APPEND_SLASH = False

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

TIME_ZONE = "UTC"
USE_I18N = False

# Static files are served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
# The front end's assets have their hash in their names, so browsers may keep them for good.
WHITENOISE_IMMUTABLE_FILE_TEST = r"/explorer/assets/"

REST_FRAMEWORK = {
    "DEFAULT_RENDERER_CLASSES": ["apps.api.rendering.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["apps.api.parsing.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "apps.api.schema.AutoSchema",
    "DEFAULT_PERMISSION_CLASSES": ["apps.accounts.permissions.CanRead"],
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "apps.accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "EXCEPTION_HANDLER": "apps.api.errors.exception_handler",
}

REDIS_URL = environment.service_url("REDIS_URL", "redis://localhost:6379/0", "redis", "rediss", "unix")
TASK_APP = "lineage_site.celery.app"
# Celery has its own name for Redis on a Unix socket.
CELERY_BROKER_URL = REDIS_URL.replace("unix://", "redis+socket://", 1)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
# No task is acknowledged late, so this only spares the log a warning each time that Redis goes away.
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
# Celery would connect anew for each task, and a new backend is slow until its caches have filled.
CELERY_DB_REUSE_MAX = 10_000
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULE = {
    "sweep": {
        "task": "headwater.sweep",
        "schedule": HEADWATER_SWEEP_SECONDS,
        "options": {"expires": HEADWATER_SWEEP_SECONDS},
    },
    "prune": {
        "task": "headwater.prune",
        "schedule": HEADWATER_SWEEP_SECONDS,
        "options": {"expires": HEADWATER_SWEEP_SECONDS},
    },
}
