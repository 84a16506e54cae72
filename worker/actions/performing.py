"""Performing one row of the action log."""

from contextlib import suppress
from datetime import timedelta

from knowledge.storage.actions import ANSWER_SLOT, ActionState, list_actions, update_action
from knowledge.storage.installations import save_quota_left
from knowledge.storage.jobs import Job
from knowledge.storage.lessons import load_lessons
from worker.actions.comments import RedactComment, SetComment
from worker.actions.issues import AddLabels, CloseAsDuplicate, RemoveLabel
from worker.actions.log import OVERRULED, Action, Attempt, NotNeededError, NotYetError
from worker.actions.reactions import React, commands_since
from worker.context import Context
from worker.digest.slack import SendToSlack
from worker.digest.standing_issue import PostDigest
from worker.github.errors import RefusedError
from worker.refresh import refresh_settings
from worker.repro.via_actions import CancelWorkflow, DispatchWorkflow
from worker.restraint import reason_to_hold_back

_ACTIONS: tuple[type[Action], ...] = (
    SetComment,
    RedactComment,
    React,
    AddLabels,
    RemoveLabel,
    CloseAsDuplicate,
    PostDigest,
    SendToSlack,
    DispatchWorkflow,
    CancelWorkflow,
)
ACTIONS = {action.__name__: action for action in _ACTIONS}
LOOK_AGAIN_IN = timedelta(seconds=5)


def perform_action(context: Context, job: Job) -> timedelta | None:
    repository = context.repository(job.repository_id)
    with context.engine.connect() as connection:
        pending = list_actions(connection, id=job.payload["id"], state="pending")
        if not pending:
            return None
        attempt = Attempt(context, repository, pending[0])
        attempt.check_limits(connection)
    logged = attempt.logged
    state: ActionState = "done"
    result, remark = None, None
    try:
        result = _perform(ACTIONS[logged.kind].model_validate_json(logged.payload), attempt)
    except NotYetError:
        return LOOK_AGAIN_IN
    except NotNeededError as reason:
        state, remark = "skipped", str(reason)
    except RefusedError as error:
        state, remark = "refused", str(error)
    with context.engine.begin() as connection:
        update_action(connection, logged.id, state=state, result=result, remark=remark)
        save_quota_left(connection, repository.installation_id or 0, attempt.reader.api.quota_left)
    return None


def _perform(action: Action, attempt: Attempt) -> int | None:
    reason = _reason_not_to_send(action, attempt)
    if not reason:
        return action.perform(attempt)
    if attempt.logged.attempted_at:
        with suppress(NotNeededError):
            return action.recover(attempt)
    raise NotNeededError(reason)


def _reason_not_to_send(action: Action, attempt: Attempt) -> str | None:
    if attempt.logged.addressee is None:
        return OVERRULED if isinstance(action, SetComment) and _is_overruled(action, attempt) else None
    repository = refresh_settings(attempt.context, attempt.repository)
    with attempt.context.engine.connect() as connection:
        return reason_to_hold_back(connection, repository, attempt.logged)


def _is_overruled(answer: SetComment, attempt: Attempt) -> bool:
    """An answer that a maintainer asked for yields only to a newer word."""
    if not (answer.slot == ANSWER_SLOT and answer.command and answer.body):
        return False
    with attempt.context.engine.connect() as connection:
        later = commands_since(connection, attempt.repository.id, answer.number, answer.command.id)
        lessons = load_lessons(connection, attempt.repository.id, "wrong")
    return "mute" in later or any(
        lesson.subject in answer.suggestions and lesson.fingerprint == answer.fingerprint
        for lesson in lessons
        if lesson.fingerprint and lesson.taught_at > attempt.logged.recorded_at
    )
