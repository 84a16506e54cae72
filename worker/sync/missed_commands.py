"""Finding the commands that no delivery told of. Their jobs check the rights, as for any command."""

from collections.abc import Sequence
from datetime import datetime

from knowledge.storage.columns import now
from knowledge.storage.issues import load_issue
from worker.actions.reactions import reply_slot
from worker.commands.parsing import find_commands
from worker.github.errors import RefusedError
from worker.github.payloads import PostedComment, PostedIssue, marker
from worker.sync.source import Source
from worker.sync.state import CLOCK_MARGIN, sync_state
from worker.sync.thread_json import ThreadCommentJson, ThreadJson


def missed_commands(source: Source, threads: Sequence[ThreadJson]) -> list[tuple[PostedIssue, PostedComment]]:
    """Each thread's in the order in which they were given. To be called before the threads are stored."""
    if not source.repository.active:
        return []
    return [
        (
            PostedIssue.model_validate(thread.model_dump(exclude={"comments"})),
            PostedComment.model_validate(comment.model_dump()),
        )
        for thread in threads
        for comment in _unheard(source, thread)
        if _only_teaches(comment) or not _is_acknowledged(source, thread, comment)
    ]


def _unheard(source: Source, thread: ThreadJson) -> list[ThreadCommentJson]:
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
        with source.engine.connect() as connection:
            stored = load_issue(connection, source.repository.id, thread.number)
        heard = {comment.id for comment in stored.comments} if stored else set()
        commanding = [comment for comment in commanding if comment.id not in heard]
    if commanding and (moved_at := _moved_at(source, thread)):
        # Until then its commands meant another repository's labels and numbers.
        return [comment for comment in commanding if comment.created_at and comment.created_at > moved_at]
    return commanding


def _moved_at(source: Source, thread: ThreadJson) -> datetime | None:
    """When the issue came here from another repository, with its comments."""
    try:
        events = source.insist(lambda: source.client.events(thread.number))
    except RefusedError as refusal:
        if refusal.is_gone:  # deleted just now
            return now()
        raise
    return max((event.created_at for event in events if event.kind == "transferred"), default=None)


def _only_teaches(comment: ThreadCommentJson) -> bool:
    """Such commands are safe to repeat, and a restored backup lacks what they taught."""
    return all(
        command.name in ("wrong", "right", "mute", "unmute") for command in find_commands(comment.body)
    )


def _is_acknowledged(source: Source, thread: ThreadJson, comment: ThreadCommentJson) -> bool:
    """Our reply or reaction on GitHub outlasts both the job's row and a restored backup."""
    reply = marker(reply_slot(comment.id))
    if any(reply in other.body and other.user.login == source.own_login for other in thread.comments):
        return True
    if not comment.reaction_groups:
        return False
    try:
        reactions = source.insist(lambda: list(source.client.reactions(comment.id)))
    except RefusedError as refusal:
        if refusal.is_gone:  # deleted just now, which withdraws it
            return True
        raise
    return any(reaction.user and reaction.user == source.own_login for reaction in reactions)
