"""Asking GitHub about the few threads that an answer may rest on, just before it is given."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from knowledge.history import History
from knowledge.storage.columns import now
from knowledge.storage.repositories import Repository
from knowledge.threads.members import checked_since, load_members, save_member
from knowledge.triage.result import Triage
from worker.context import Context
from worker.github.api import GitHubError
from worker.github.repository import Access
from worker.queue.kinds import INDEX, request_job
from worker.sync.releases import compare_with_releases
from worker.sync.source import Source
from worker.sync.threads import reread_threads

MAX_THREADS = 3
MAX_PEOPLE = 8
RIGHTS_HOLD_FOR = timedelta(days=7)


def verify(context: Context, history: History, result: Triage) -> bool:
    """Whether GitHub had news. An answer can do without it, so GitHub's failures are ignored."""
    quoted = [fix.earlier for fix in result.fixes if fix.earlier]
    # An answer may be withheld only because its author seems to be a stranger.
    drafted = (candidate.earlier for candidate in result.drafted if candidate.earlier)
    near = [*result.cited, *drafted, *(hit for hit in result.similar if hit.match.same_failure)]
    numbers = list(dict.fromkeys(issue.number for issue in near if not issue.sibling))[:MAX_THREADS]
    repository, has_news = history.repository, False
    with suppress(GitHubError):
        has_news |= _reread(context, repository, [thread.number for thread in quoted if not thread.sibling])
        for sibling in history.siblings([thread.sibling for thread in quoted if thread.sibling]):
            theirs = [thread.number for thread in quoted if thread.sibling == sibling.repository.name]
            has_news |= _reread(context, sibling.repository, theirs)
    with suppress(GitHubError):
        has_news |= _found_members(context, history, numbers)
    changes = [thread.closed_by for thread in history.threads(numbers).values() if thread.closed_by]
    return (
        compare_with_releases(context.engine, repository.id, context.github(repository), changes) or has_news
    )


def _reread(context: Context, repository: Repository, numbers: Sequence[int]) -> bool:
    """No webhook tells of a comment that was hidden as spam."""
    if not numbers:
        return False
    source = Source(context.engine, repository, context.github(repository), context.app.login)
    if has_changed := reread_threads(source, numbers):
        with context.engine.begin() as connection:
            request_job(connection, INDEX, repository.id)
    return has_changed


def _found_members(context: Context, history: History, numbers: Sequence[int]) -> bool:
    """Private members show as strangers. Only the permission endpoint knows better."""
    repository, team = history.repository, history.team()
    with context.engine.connect() as connection:
        checked = checked_since(connection, repository.id, now() - RIGHTS_HOLD_FOR)
        members = load_members(connection, repository.id)
    unsure = dict.fromkeys(
        comment.author
        for thread in history.threads(numbers).values()
        for comment in thread.comments
        if comment.author and comment.author not in checked and comment.author != thread.author
        if not comment.is_bot and (comment.author in members or not team.vouches_for(comment, thread))
    )
    has_news = False
    for login in list(unsure)[:MAX_PEOPLE]:
        has_rights = context.github(repository).access(login) >= Access.TRIAGE
        with context.engine.begin() as connection:
            save_member(connection, repository.id, login, has_rights)
        has_news |= has_rights != (login in members)
    return has_news
