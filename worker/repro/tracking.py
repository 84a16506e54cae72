"""Seeing an order through, from queued to done. However it ends, the status comment says so."""

import logging
from datetime import timedelta

from classifier.issue import Issue
from knowledge.quoting.redacting import Removal
from knowledge.settings import settings_of
from knowledge.storage.columns import now
from knowledge.storage.issues import is_comment_deleted, load_issue
from worker.actions.action import record
from worker.actions.comments import SetComment
from worker.actions.log import list_actions
from worker.context import Context
from worker.queue.jobs import Job
from worker.repro.comment import render_failure, render_progress
from worker.repro.orders import EDITED, is_edited
from worker.repro.tickets import (
    FailedError,
    OutOfReachError,
    Reproduction,
    Stage,
    Ticket,
    Transport,
    load_reproduction,
    set_stage,
)
from worker.repro.via_actions import ViaActions
from worker.repro.via_runner import ViaRunner
from worker.threads import posts_of

log = logging.getLogger(__name__)


def track_reproducer(context: Context, job: Job) -> timedelta | None:
    """Poll the runner once, and update the status comment. Returns when to poll again, until it has ended."""
    ticket = Ticket.model_validate(job.payload)
    repository = context.repository(job.repository_id)
    with context.engine.connect() as connection:
        row = load_reproduction(connection, repository.id, ticket.key)
        # A deleted or moved issue takes its actions with it, and no new one may bring its script back.
        is_erased = not list_actions(connection, repository_id=repository.id, key=ticket.status_key("queued"))
    if not row or row.stage in ("ended", "dropped"):
        return None
    transport: Transport = (
        ViaActions(context, repository, ticket)
        if ticket.settings.via == "actions"
        else ViaRunner(context.config, repository, ticket, row)
    )
    given_up: Stage = "ended" if row.started_at else "dropped"
    if is_erased:
        transport.withdraw()
        stage, step, body = given_up, "", None
    else:
        try:
            stage, step, body = _advance(context, transport, ticket, row)
        except FailedError as error:
            transport.withdraw()
            stage, step, body = given_up, "end", render_failure(ticket, str(error))
    if body or stage != row.stage:
        with context.engine.begin() as connection:
            set_stage(connection, row, stage)
            if body:
                issue = load_issue(connection, repository.id, ticket.number)
                body = _without_removed_lines(body, ticket, issue)
                # One edit for each step, however often a runner changes its words.
                comment = SetComment(
                    number=ticket.number, slot=ticket.slot, body=body, even_if_deleted=step == "end"
                )
                record(connection, repository, ticket.status_key(step), comment)
    if stage in ("ended", "dropped"):
        return None
    shortest_pause = timedelta(seconds=context.config.timing.shortest_repro_poll)
    return min(max((now() - row.asked_at) / 4, shortest_pause), transport.longest_pause)


def _advance(
    context: Context, transport: Transport, ticket: Ticket, row: Reproduction
) -> tuple[Stage, str, str | None]:
    """The new stage, and the comment's next step with its text."""
    stage, progress, waited = row.stage, None, now() - row.asked_at
    try:
        progress = transport.poll(waited)
    except OutOfReachError as error:
        log.warning("No news of %s: %s", ticket.key, error)
    if progress and progress.done:
        return "ended", "end", render_progress(ticket, progress)
    if row.started_at and (now() - row.started_at).total_seconds() > ticket.order.longest_seconds:
        raise FailedError("The runner did not finish in time, and is taken for lost.")
    if progress:
        return "running", str(len(progress.runs)), render_progress(ticket, progress)
    if not row.started_at:
        _check_still_wanted(context, ticket, row)
        if waited.total_seconds() > context.config.repro_wait_seconds:
            raise FailedError(f"No runner took the job in {_in_words(context.config.repro_wait_seconds)}.")
        try:
            transport.send()
            stage = "queued"
        except OutOfReachError as error:
            log.warning("%s could not be sent: %s", ticket.key, error)
    return stage, "", None


def _check_still_wanted(context: Context, ticket: Ticket, row: Reproduction) -> None:
    """While the order waits. It carries its own copy of the script, so a later edit never runs."""
    settings = settings_of(context.repository(row.repository_id))
    if settings.mode == "off" or not settings.repro.enabled:
        raise FailedError("Reproducers were switched off before a runner took the job.")
    with context.engine.connect() as connection:
        if is_comment_deleted(connection, row.repository_id, ticket.number, ticket.comment_id):
            raise FailedError("The command was deleted before a runner took the job.")
        issue = load_issue(connection, row.repository_id, ticket.number)
    if _is_edited(ticket, issue):
        raise FailedError(EDITED)


def _is_edited(ticket: Ticket, issue: Issue | None) -> bool:
    given_in = ticket.comment_id if ticket.script_is_given else None
    return bool(issue and is_edited(ticket.order.script, issue, given_in, ticket.commanded_at))


def _without_removed_lines(body: str, ticket: Ticket, issue: Issue | None) -> str:
    """The order's copy of the script must not bring back what was edited out of the thread."""
    if not _is_edited(ticket, issue):
        return body
    removal = Removal(ticket.number, "", [ticket.order.script.text], posts_of(issue))
    return removal.redact(body, is_on_the_issue=True)


def _in_words(seconds: int) -> str:
    return f"{seconds // 60} minutes" if seconds >= 120 else f"{seconds} s"
