import subprocess
import sys

from tests.support.server import clean_environment

# In a process of its own, because importing the Celery app makes it the default and changes the logging.
SCRIPT = """
import django
from celery.fixups.django import DjangoWorkerFixup
from lineage_site.celery import app, renew_connection

django.setup()
from apps.api.database import fetch

def backend_of_next_task():
    DjangoWorkerFixup(app).close_database()
    renew_connection()
    return fetch("SELECT pg_backend_pid()")[0][0]

print(backend_of_next_task(), backend_of_next_task())
try:
    fetch("SELECT pg_terminate_backend(pg_backend_pid())")
except django.db.OperationalError:
    print(backend_of_next_task())
"""


def test_a_worker_keeps_its_connection_between_tasks_unless_it_breaks(database_url):
    environment = clean_environment(DATABASE_URL=database_url)
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment, text=True)
    first, second, after_the_break = output.split()
    assert first == second != after_the_break


WAKING = """
import celery, django
from unittest import mock

django.setup()
from apps.events import waking

waking._redis = mock.Mock()
with mock.patch.object(celery.Celery, "send_task", autospec=True) as sent:
    waking.call(waking.PROJECT)
print(sent.call_args.args[0].conf.broker_url)
"""


def test_a_management_command_wakes_the_workers_through_our_redis(database_url, tmp_path):
    environment = clean_environment(
        DATABASE_URL=database_url,
        REDIS_URL=f"unix://{tmp_path}/redis",
        DJANGO_SETTINGS_MODULE="lineage_site.settings",
    )
    output = subprocess.check_output([sys.executable, "-c", WAKING], env=environment, text=True)
    assert output.strip() == f"redis+socket://{tmp_path}/redis"
