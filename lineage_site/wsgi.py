import ctypes
import gc
import os
import platform
import threading
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lineage_site.settings")

from lineage_site import celery  # noqa: F401 - configures the app that wakes the workers
from lineage_site.base_path import WithoutBasePath, base_path

_thread = threading.local()


class _Closer:
    def __init__(self, connection: Any) -> None:
        self._connection = connection

    def __del__(self) -> None:
        self._connection.close()


@receiver(connection_created)
def _close_with_its_thread(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Granian ends idle threads. Their connections would stay open until the next full garbage collection."""
    _thread.closer = _Closer(connection.connection)


def _give_back_large_blocks() -> None:
    """After one large body, glibc would keep blocks of up to 32 MB for good, separately for each thread."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(mmap_threshold, 4 * 2**20)
        ctypes.CDLL(None).mallopt(trim_threshold, 8 * 2**20)


_give_back_large_blocks()
django_application = get_wsgi_application()

from apps.events.express import ExpressWebhooks  # noqa: E402 - needs the models, which are loaded only now
from apps.operation.observing import ObservedRequests  # noqa: E402

application = WithoutBasePath(ObservedRequests(ExpressWebhooks(django_application)), base_path())

# Loads every view now, and takes all that is loaded out of the collector's sight. Otherwise a large reply
# sets off a full collection, which takes as long as the reply itself.
get_resolver().check()
gc.freeze()
# With the default thresholds, a dozen large replies would still set one off.
gc.set_threshold(20_000, 50, 50)
