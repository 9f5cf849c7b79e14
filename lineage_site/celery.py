import os

from celery import Celery
from celery.signals import task_prerun
from django.db import close_old_connections

from apps.operation import celery_hooks

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lineage_site.settings")
# Django's checks would load every view, which neither a worker nor the sweep has a use for.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("headwater")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()
celery_hooks.install(app)


@task_prerun.connect
def renew_connection(**_: object) -> None:
    """A worker keeps its connection, and checks it between tasks as the web server does between requests."""
    close_old_connections()
