"""Comments of ours that were deleted before the log heard of them, after an unclear reply or a restore."""

from knowledge.storage.actions import actions, list_actions
from knowledge.storage.repositories import Repository
from worker.context import Context
from worker.github.repository import IssueEvent

MAY_BE_DELETED = "A comment of the bot's was deleted here, and it may have been this one."


def unexplained_deletions(
    context: Context, repository: Repository, number: int, *, holds_digests: bool = False
) -> list[IssueEvent]:
    """GitHub says whose comment was deleted, not which: all of ours, unless the log accounts for as many."""
    github = context.github(repository)
    deletions = github.comment_deletions(number, context.app.login)
    if not deletions:
        return []
    is_here = (actions.c.kind == "SetComment") & (actions.c.number == number)
    if holds_digests:
        is_here |= actions.c.kind == "PostDigest"
    with context.engine.connect() as connection:
        logged = list_actions(connection, is_here, repository_id=repository.id)
    gone = {write.result for write in logged if write.result} - {c.id for c in github.own_comments(number)}
    return deletions if len(deletions) > len(gone) else []
