"""Work that comes round. Due times are in the database, safe from downtime and a second scheduler."""

from datetime import timedelta

from sqlalchemy import Connection

from knowledge.storage import jobs
from knowledge.storage.columns import now
from knowledge.storage.jobs import Job, JobKind
from knowledge.storage.repositories import list_repositories, repositories
from knowledge.storage.reproductions import prune_reproductions
from knowledge.storage.writes import prune_writes
from worker import kinds
from worker.context import Context
from worker.digest.jobs import queue_digest

FOR_EACH_REPOSITORY = {
    kinds.SYNC: timedelta(minutes=15),
    kinds.FEEDBACK: timedelta(hours=6),
    kinds.TRAIN: timedelta(days=1),
}
FOR_THE_SERVICE = {kinds.RECONCILE: timedelta(hours=1), kinds.PRUNE: timedelta(hours=6)}
# Longer than GitHub lets a delivery be sent again (3 days; 7 on an Enterprise Server).
KEEP_FINISHED = timedelta(days=8)
KEEP_PARKED = timedelta(days=90)


def queue_periodic_jobs(context: Context) -> None:
    if not context.credentials:
        return
    with context.engine.begin() as connection:
        active = list_repositories(connection, repositories.c.active)
        for kind, interval in FOR_EACH_REPOSITORY.items():
            _queue_due(connection, kind, interval, [repository.id for repository in active])
        for kind, interval in FOR_THE_SERVICE.items():
            _queue_due(connection, kind, interval, [None])
        for repository in active:
            queue_digest(connection, repository)
        jobs.ask_for_parked(connection, kinds.DIGEST)  # each week's is queued only once


def catch_up(context: Context) -> None:
    """A worker that starts may end an outage, and a missed `wrong` should not wait for the next round."""
    if context.credentials:
        with context.engine.begin() as connection:
            for repository in list_repositories(connection, repositories.c.active):
                kinds.request_job(connection, kinds.SYNC, repository.id)


def _queue_due(
    connection: Connection, kind: JobKind, interval: timedelta, subjects: list[int | None]
) -> None:
    last_ended = jobs.last_ended(connection, kind)
    for subject in subjects:
        ended = last_ended.get(subject)
        if subject not in last_ended or (ended and ended + interval <= now()):
            kinds.request_job(connection, kind, subject)


def prune(context: Context, job: Job) -> None:
    with context.engine.begin() as connection:
        jobs.prune(connection, "done", now() - KEEP_FINISHED)
        jobs.prune(connection, "parked", now() - KEEP_PARKED)
        prune_reproductions(connection, now() - KEEP_FINISHED)
        prune_writes(connection, now() - timedelta(days=1))
