import gc
import os

import pytest
from django.conf import settings
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

import lineage_site.celery  # noqa: F401 - configures the app that tasks are sent through

pytest_plugins = [
    "tests.support.services",
    "tests.support.server",
    "tests.support.nginx",
    "tests.support.browser",
    "tests.support.provider",
    "tests.support.ingest",
    "tests.support.operation",
]

# The same examples on every run, so that a failure is a change in the code and not luck.
UNTIMED = {"deadline": None, "suppress_health_check": [HealthCheck.too_slow]}
hypothesis_settings.register_profile("quick", max_examples=30, derandomize=True, **UNTIMED)
hypothesis_settings.register_profile("thorough", max_examples=1000, derandomize=False, **UNTIMED)
hypothesis_settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_configure():
    settings.SECRET_KEY = "for tests only"
    # Until a test asks for the services, no task may reach a Redis that happens to run on this machine.
    os.environ["CELERY_BROKER_URL"] = "memory://"
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """In a parallel run, the tests of the shared servers go to one process, so that each starts once."""
    for item in items:
        if {"demo_server", "server"}.intersection(item.fixturenames):
            item.add_marker(pytest.mark.xdist_group("servers"))
        elif "sub_path_server" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("sub-path"))
    # The longest tests go early, so that no process is left finishing one alone.
    items.sort(key=lambda item: item.path.name != "test_up.py")


def pytest_collection_finish():
    """What has been loaded stays to the end, so the collector need not walk it again and again."""
    gc.freeze()


@pytest.fixture(scope="session")
def django_db_modify_db_settings(database_url, redis_url):
    """pytest-django asks for this before it makes the test database."""
    from tests.support.services import use_services

    use_services(database_url, redis_url)
