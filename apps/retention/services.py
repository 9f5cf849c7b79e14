"""Starting a pass, and taking its next step."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

import msgspec
from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.db.models import F
from django.utils import timezone

from apps.catalog import transactions
from apps.catalog.models import Job, Orphan
from apps.events.models import Pending
from apps.events.replaying import replay_is_running
from apps.retention.documents import documents_step
from apps.retention.heartbeats import heartbeats_step
from apps.retention.logs import logs_step
from apps.retention.models import Pretended, Prune
from apps.retention.passes import Pass, Place
from apps.retention.replies import PruneRequest
from apps.retention.runs import events_step, runs_step

logger = logging.getLogger(__name__)

EVERY = timedelta(days=1)
MAX_TRIES = 3
"""A step that has ended its worker so often is passed over."""
MAX_PROBLEMS = 20
PASSES_KEPT = 50


class Stage(NamedTuple):
    name: str
    age: str
    """The one that turns it on."""
    step: Callable[[Pass], bool]
    """False when the stage is over."""


# Long runs are thinned first, so that no later step has to read a month of heartbeats.
STAGES = [
    Stage("heartbeats", "events_days", heartbeats_step),
    Stage("events", "events_days", events_step),
    Stage("runs", "runs_days", runs_step),
    Stage("logs", "logs_days", logs_step),
    Stage("documents", "events_days", documents_step),
]


class NoAges(Exception):
    pass


class Busy(Exception):
    pass


def prune_start(request: PruneRequest) -> Prune:
    """A scheduled pass gives way, and begins again afterwards."""
    prune = _planned(request, is_scheduled=False)
    if prune is None:
        raise NoAges(
            "No age is set. Give one for events, runs or logs, "
            "or set HEADWATER_KEEP_EVENTS_DAYS, HEADWATER_KEEP_RUNS_DAYS or HEADWATER_KEEP_LOGS_DAYS."
        )
    if replay_is_running():
        raise Busy("A replay is running. Nothing can be pruned until it has ended.")
    try:
        with transaction.atomic():
            Prune.objects.filter(is_scheduled=True, finished_at=None).delete()
            prune.save()
    except IntegrityError:
        raise Busy("Another prune is running. Try again when it has ended.") from None
    return prune


def prune_schedule() -> None:
    """Starts the day's pass if the settings ask for one. One that other settings began is given up."""
    prune = _planned(PruneRequest(), is_scheduled=True)
    scheduled = Prune.objects.filter(is_scheduled=True)
    ages = {stage.age: getattr(prune, stage.age, None) for stage in STAGES}
    same = scheduled.filter(**ages)
    scheduled.filter(finished_at=None).exclude(id__in=same).delete()
    if prune is None or Prune.objects.filter(finished_at=None).exists():
        return
    if not same.filter(started_at__gt=prune.started_at - EVERY).exists():
        Prune.objects.bulk_create([prune], ignore_conflicts=True)


def _planned(request: PruneRequest, is_scheduled: bool) -> Prune | None:
    events, runs, logs = (
        setting if given is None else given
        for given, setting in (
            (request.events_days, settings.HEADWATER_KEEP_EVENTS_DAYS),
            (request.runs_days, settings.HEADWATER_KEEP_RUNS_DAYS),
            (request.logs_days, settings.HEADWATER_KEEP_LOGS_DAYS),
        )
    )
    if (events, runs, logs) == (None, None, None):
        return None
    if runs is not None:
        # A replay would bring back any run that still had its events.
        events = runs if events is None else events
        runs = max(runs, events)
    ages = {"events_days": events, "runs_days": runs, "logs_days": logs}
    return Prune(started_at=timezone.now(), is_scheduled=is_scheduled, dry_run=request.dry_run, **ages)


def prune_step() -> bool:
    """Takes the next step of the pass under way, in one transaction. False if there is none to take now."""
    waiting = Prune.objects.filter(finished_at=None)
    if not waiting.exists():
        return False
    with transactions.work(from_queue=True):
        if _claim() is None:
            return False
        # Committed by itself, so that it still counts if the step ends this process.
        waiting.update(tries=F("tries") + 1)
    try:
        with transactions.work(from_queue=True):
            if (prune := _claim()) is None:
                return False
            _advance(prune).save()
    except Exception as error:
        if transactions.will_pass(error):
            waiting.update(tries=0)
        raise
    return True


def _claim() -> Prune | None:
    """A pass waits while the catalog lacks events that came before it, since they may belong to old runs."""
    prune = Prune.objects.filter(finished_at=None).select_for_update(skip_locked=True).first()
    if prune is None or replay_is_running():
        return None
    oldest = Pending.objects.order_by("event_id").values_list("event__received_at", flat=True).first()
    return None if oldest and oldest < prune.started_at else prune


def _advance(prune: Prune) -> Pass:
    state = Pass(prune)
    if state.place.stage == len(STAGES):
        _finish(prune)
        return state
    if prune.tries > MAX_TRIES:
        return _passed_over(prune, f"its worker ended {MAX_TRIES} times while looking at it")
    stage = STAGES[state.place.stage]
    try:
        with transaction.atomic():
            if getattr(prune, stage.age) is None or not stage.step(state):
                state.place = Place(state.place.stage + 1)
    except Exception as error:
        if transactions.will_pass(error):
            raise
        logger.exception("Retention could not take a step at %s", prune.place)
        return _passed_over(prune, transactions.reason(error))
    return state


def _passed_over(prune: Prune, reason: str) -> Pass:
    """Keeps all that the step was about: a job's or a run's, or else the rest of its stage."""
    state = Pass(prune)
    place, counts = state.place, state.counts
    name = Job.objects.filter(id=place.subject).first() or place.subject if place.subject else None
    what = name or f"The rest of the {STAGES[place.stage].name}"
    counts.problem_count += 1
    counts.problems = [*counts.problems, f"{what!s:.300}: {reason}"][:MAX_PROBLEMS]
    state.place = Place(place.stage, after=place.subject) if place.subject else Place(place.stage + 1)
    return state


def _finish(prune: Prune) -> None:
    prune.finished_at = timezone.now()
    with connection.cursor() as cursor:
        for model in (Pretended, Orphan):
            cursor.execute(f"DELETE FROM {model._meta.db_table}")
    Prune.objects.filter(id__in=Prune.objects.order_by("-id").values("id")[PASSES_KEPT:]).delete()
    logger.info("Retention has ended a pass: %s", msgspec.json.encode(prune.counts).decode())
