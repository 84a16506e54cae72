"""Sending again, or giving up, a write that GitHub has not taken."""

import json

from sqlalchemy import Connection

from knowledge.storage.actions import ANSWER_SLOT, LoggedAction, actions, list_actions, update_action
from knowledge.storage.issues import load_issue
from knowledge.storage.repositories import Repository
from worker.actions.log import DISMISSED, command_key, queue_action
from worker.kinds import request_triage


def can_retry(repository: Repository, write: LoggedAction) -> bool:
    # A reproducer ends when its workflow is refused, so nobody would follow the run.
    is_orphan = (write.kind, write.status) == ("DispatchWorkflow", "refused")
    return repository.active and write.status in ("refused", "failed") and not is_orphan


def retry_write(connection: Connection, repository: Repository, write: LoggedAction) -> None:
    payload = json.loads(write.payload)
    is_own_answer = write.slot == ANSWER_SLOT and write.addressee is not None and payload["body"]
    issue = load_issue(connection, repository.id, write.number or 0)
    if is_own_answer and write.state == "refused" and issue:
        # What it offers may have been deleted or called wrong since.
        update_action(connection, write.id, state="skipped", remark=f"Retried by a new triage. {write.cause}")
        request_triage(connection, repository.id, issue)
        return
    again = [write]
    if command := payload.get("command"):
        its_own = actions.c.key.startswith(command_key(command["id"]))
        again += list_actions(connection, its_own, repository_id=repository.id, kind="React")
    for action in again:
        update_action(connection, action.id, state="pending", remark=None)
        queue_action(connection, repository, action.id)


def dismiss_write(connection: Connection, repository: Repository, write: LoggedAction) -> None:
    update_action(connection, write.id, state="skipped", remark=f"{DISMISSED} {write.cause or ''}".strip())
    queue_action(connection, repository, write.id)  # so that a parked job ends
