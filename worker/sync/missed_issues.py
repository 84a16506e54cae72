"""Triaging the issues that no delivery told of, once the commands that bear on them have been obeyed."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import Connection, select

from knowledge.storage.columns import now
from knowledge.storage.decisions import load_decision
from knowledge.storage.issues import issues, load_issues
from knowledge.storage.repositories import Repository, get_repository, update_repository
from worker.commands.queueing import queued_command_names
from worker.kinds import request_triage
from worker.sync.source import Source
from worker.sync.state import SyncState, sync_state

FRESH_FOR = timedelta(hours=24)
RESTRAINING_COMMANDS = frozenset({"wrong", "mute"})
MAX_WAIT_SECONDS = 300


def note_new_issues(source: Source, state: SyncState, numbers: Sequence[int]) -> SyncState:
    repository = source.repository
    if not repository.active:
        return state
    new = select(issues.c.number).where(
        issues.c.repository_id == repository.id,
        issues.c.number.in_(numbers),
        issues.c.created_at > _fresh_since(repository),
    )
    with source.engine.connect() as connection:
        undecided = [
            n for n in connection.scalars(new).all() if not load_decision(connection, repository.id, n)
        ]
    return replace(state, missed=tuple(sorted({*state.missed, *undecided})))


def triage_missed(connection: Connection, repository_id: int) -> timedelta | None:
    """Returns how long to wait, if a command holds them back."""
    repository = get_repository(connection, repository_id)
    state = sync_state(repository)
    # A `wrong` may stand on any thread that is still to be read.
    if not state.missed or (state.started_at and state.stage in ("labels", "retries", "issues")):
        return None
    if RESTRAINING_COMMANDS & queued_command_names(connection, repository_id):
        wait = timedelta(seconds=min(state.waits**2, MAX_WAIT_SECONDS))
        state = replace(state, waits=state.waits + 1)
    else:
        for number, issue in load_issues(connection, repository_id, state.missed).items():
            is_fresh = issue.created_at and issue.created_at > _fresh_since(repository)
            if is_fresh and issue.state == "open" and not load_decision(connection, repository_id, number):
                request_triage(connection, repository_id, issue)
        wait, state = None, replace(state, missed=(), waits=0)
    update_repository(connection, repository_id, sync_state=state.as_json())
    return wait


def _fresh_since(repository: Repository) -> datetime:
    return max(repository.added_at, now() - FRESH_FOR)
