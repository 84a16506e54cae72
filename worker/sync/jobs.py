"""The job that keeps an installed repository's history complete."""

import logging
from datetime import timedelta

from knowledge.storage.installations import save_quota_left
from knowledge.storage.jobs import Job, resume
from worker.context import Context
from worker.installations import SUSPENDED
from worker.kinds import INDEX, SYNC, TRAIN, request_job
from worker.refresh import refresh_settings
from worker.sync.adoption import set_aside_foreign_history
from worker.sync.missed_issues import triage_missed
from worker.sync.rounds import run_batch
from worker.sync.source import Source
from worker.sync.state import sync_state

log = logging.getLogger(__name__)


def sync_repository(context: Context, job: Job) -> timedelta | None:
    repository = context.repository(job.repository_id)
    with context.engine.begin() as connection:
        resume(connection, repository.id, SUSPENDED)
    if not sync_state(repository).started_at:
        repository = refresh_settings(context, repository)
    source = Source(context.engine, repository, context.github(repository), context.app.login)
    if set_aside := set_aside_foreign_history(source):
        fresh, news = set_aside
        log.warning("%s", news)
        with context.engine.begin() as connection:
            request_job(connection, SYNC, fresh.id)
        return None
    try:
        again_in = run_batch(source)
    finally:
        # Also when a rate limit cuts the batch short: what is stored should answer issues meanwhile.
        with context.engine.begin() as connection:
            request_job(connection, INDEX, repository.id)
            save_quota_left(connection, repository.installation_id or 0, source.client.api.quota_left)
            held_for = triage_missed(connection, repository.id)
    if again_in is None and not repository.synced_at:
        with context.engine.begin() as connection:
            request_job(connection, TRAIN, repository.id)
    return held_for if again_in is None else again_in
