"""Settings for a worker that dies of jobs and tables with certain names."""

import ctypes
import faulthandler
import os
import resource
import signal

from celery.signals import worker_init

from lineage_site.settings import *  # noqa: F403


def _before(module, name, poison):
    original = getattr(module, name)
    setattr(module, name, lambda given, **options: poison(given, **options) or original(given, **options))


@worker_init.connect
def plant(**_):
    import django

    django.setup()
    from apps.core import ids
    from apps.events import services as events
    from apps.events import standing_in
    from apps.identity import services as identity
    from apps.lineage import services as lineage
    from tests.support.events import DB, JOBS

    standing_in.FIRST_LOOK_SECONDS = 3600  # So that it is the tasks that die, however slowly Celery starts.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    set_alarm, alarm = faulthandler.dump_traceback_later, {}

    def killed(body):
        if b'"kills"' in body:
            os.kill(os.getpid(), signal.SIGKILL)

    def crashes(datasets):
        if ids.dataset_id(DB, "crashes") in datasets:
            ctypes.string_at(0)

    def hangs(owners):
        if ids.job_id(JOBS, "hangs") in owners:
            # The worker's own alarm, only sooner. A short limit for all could fail the innocent.
            set_alarm(0.05, **alarm)
            while True:
                pass

    _before(faulthandler, "dump_traceback_later", lambda _, **options: alarm.update(options))
    _before(events, "read_event", killed)
    _before(identity, "groups_settle", crashes)
    _before(lineage, "owners_derive", hangs)
