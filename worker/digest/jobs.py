"""Queueing each repository's digest when it is due, and logging what is to be sent."""

from datetime import timedelta

from sqlalchemy import Connection

from knowledge.reports.digest import collect_digest
from knowledge.reports.digest_contents import Week, last_due_week
from knowledge.reports.digest_text import digest_markdown, digest_slack
from knowledge.settings import settings_of
from knowledge.storage.columns import now
from knowledge.storage.jobs import Job, enqueue
from knowledge.storage.repositories import Repository
from worker.actions.log import record
from worker.context import Context
from worker.digest.slack import SendToSlack, reason_not_to_send
from worker.digest.standing_issue import PostDigest
from worker.kinds import DIGEST
from worker.refresh import refresh_settings

_ITS_HOUR = timedelta(hours=1)


def queue_digest(connection: Connection, repository: Repository) -> None:
    """A job's name and an action's key both hold the week, so any number of schedulers may call this."""
    if week := _due_week(repository):
        enqueue(connection, DIGEST, f"{repository.id}:{week.due.isoformat()}", repository_id=repository.id)


def send_digest(context: Context, job: Job) -> None:
    repository = refresh_settings(context, context.repository(job.repository_id))
    week = _due_week(repository)
    if not week:
        return
    digest = collect_digest(context.library.history(repository), week)
    if digest.is_empty:
        return
    key, shadow = f"digest:{week.name}", settings_of(repository).mode == "shadow"
    with context.engine.begin() as connection:
        post = PostDigest(slot=f"digest-{week.name}", body=digest_markdown(digest))
        record(connection, repository, key, post, shadow=shadow)
        if context.config.slack_webhook_url and not reason_not_to_send(repository):
            message = SendToSlack(blocks=tuple(digest_slack(digest)))
            record(connection, repository, f"{key}:slack", message, shadow=shadow)


def _due_week(repository: Repository) -> Week | None:
    """Only ever the latest: after downtime an older to-do list is of no use."""
    settings = settings_of(repository)
    week = last_due_week(now(), settings.digest)
    is_wanted = settings.digest.enabled and settings.mode != "off"
    # Installing is silent, and a history that has not caught up would miss the week's news.
    is_ready = repository.added_at < week.due + _ITS_HOUR and (repository.synced_at or week.start) >= week.end
    return week if is_wanted and is_ready else None
