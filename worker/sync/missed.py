"""Finding the commands and the new issues that no delivery told of."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import Connection, select

from knowledge.storage.columns import now
from knowledge.storage.issues import issues, load_issue, load_issues
from knowledge.storage.repositories import Repository, get_repository, update_repository
from worker.actions.comments import reply_slot
from worker.actions.decisions import load_decision
from worker.config import Timing
from worker.github.api import GoneError
from worker.github.commands import find_commands
from worker.github.payloads import PostedComment, PostedIssue, marker
from worker.queue.kinds import queued_command_names, request_triage
from worker.sync.source import Source
from worker.sync.state import CLOCK_MARGIN, SyncState, sync_state
from worker.sync.thread_json import ThreadCommentJson, ThreadJson

FRESH_FOR = timedelta(hours=24)
RESTRAINING_COMMANDS = frozenset({"wrong", "mute"})


def missed_commands(source: Source, threads: Sequence[ThreadJson]) -> list[tuple[PostedIssue, PostedComment]]:
    """
    The commands in these threads that no delivery told of, in the order in which they were given.

    Call it before the threads are stored. Their jobs check the rights, as for any command.
    """
    if not source.repository.active:
        return []
    return [
        (
            PostedIssue.model_validate(thread.model_dump(exclude={"comments"})),
            PostedComment.model_validate(comment.model_dump()),
        )
        for thread in threads
        for comment in _unseen_commands(source, thread)
        if _only_teaches(comment) or not _is_acknowledged(source, thread, comment)
    ]


def note_new_issues(source: Source, state: SyncState, numbers: Sequence[int]) -> SyncState:
    """Remember those of these issues that are new and undecided, for `triage_missed`."""
    repository = source.repository
    if not repository.active:
        return state
    new = select(issues.c.number).where(
        issues.c.repository_id == repository.id,
        issues.c.number.in_(numbers),
        issues.c.created_at > _fresh_since(repository),
    )
    with source.context.engine.connect() as connection:
        found = connection.scalars(new).all()
        undecided = [number for number in found if not load_decision(connection, repository.id, number)]
    return replace(state, missed=tuple(sorted({*state.missed, *undecided})))


def triage_missed(connection: Connection, repository_id: int, timing: Timing) -> timedelta | None:
    """Queue the missed issues, or return how long to wait for a command that bears on them."""
    repository = get_repository(connection, repository_id)
    state = sync_state(repository)
    # A `wrong` may stand on any thread that is still to be read.
    if not state.missed or (state.started_at and state.stage in ("labels", "retries", "issues")):
        return None
    if RESTRAINING_COMMANDS & queued_command_names(connection, repository_id):
        wait = timedelta(seconds=min(state.waits**2, timing.longest_command_wait))
        state = replace(state, waits=state.waits + 1)
    else:
        for number, issue in load_issues(connection, repository_id, state.missed).items():
            is_fresh = issue.created_at and issue.created_at > _fresh_since(repository)
            if is_fresh and issue.state == "open" and not load_decision(connection, repository_id, number):
                request_triage(connection, repository_id, issue)
        wait, state = None, replace(state, missed=(), waits=0)
    update_repository(connection, repository_id, sync_state=state.as_json())
    return wait


def _unseen_commands(source: Source, thread: ThreadJson) -> list[ThreadCommentJson]:
    """A comment is stored together with its job, so one that is stored has been dealt with."""
    since = source.repository.added_at
    if thread.is_our_digest and (read_until := sync_state(source.repository).complete_until):
        since = max(since, read_until - CLOCK_MARGIN)  # its comments are not stored
    commanding = [
        comment
        for comment in thread.comments
        if comment.created_at and comment.created_at > since
        # Whoever may write can edit anyone's comment, and what it first said is unknown.
        if not (comment.last_edited_at or comment.is_hidden or comment.user.automated)
        if find_commands(comment.body)
    ]
    if commanding:
        stored = source.context.read(load_issue, source.repository.id, thread.number)
        seen = {comment.id for comment in stored.comments} if stored else set()
        commanding = [comment for comment in commanding if comment.id not in seen]
    if commanding and (moved_at := _moved_at(source, thread)):
        # Until then its commands meant another repository's labels and numbers.
        return [comment for comment in commanding if comment.created_at and comment.created_at > moved_at]
    return commanding


def _moved_at(source: Source, thread: ThreadJson) -> datetime | None:
    """When the issue came here from another repository, with its comments."""
    try:
        events = source.with_retry(lambda: source.client.events(thread.number))
    except GoneError:  # deleted just now
        return now()
    return max((event.created_at for event in events if event.kind == "transferred"), default=None)


def _only_teaches(comment: ThreadCommentJson) -> bool:
    """Such commands are safe to repeat, and a restored backup lacks what they taught."""
    return {command.name for command in find_commands(comment.body)} <= {"wrong", "right", "mute", "unmute"}


def _is_acknowledged(source: Source, thread: ThreadJson, comment: ThreadCommentJson) -> bool:
    """Our reply or reaction on GitHub outlasts both the job's row and a restored backup."""
    reply = marker(reply_slot(comment.id))
    if any(reply in other.body and other.user.login == source.own_login for other in thread.comments):
        return True
    if not comment.reaction_groups:
        return False
    try:
        reactions = source.with_retry(lambda: list(source.client.reactions(comment.id)))
    except GoneError:  # deleted just now, which withdraws it
        return True
    return any(reaction.user and reaction.user == source.own_login for reaction in reactions)


def _fresh_since(repository: Repository) -> datetime:
    return max(repository.added_at, now() - FRESH_FOR)
