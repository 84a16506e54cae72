"""Merging an exported file into a history, which may be newer than the file or another repository's."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlalchemy import Connection, func, select

from classifier.issue import Issue
from classifier.issue_files import UnreadableInputError
from classifier.links import repository_of
from knowledge.storage.issues import issues, load_issues, save_issues
from knowledge.storage.repositories import Repository, lock_repository
from knowledge.storage.threads import merge_threads

_LONG_AGO = datetime.min.replace(tzinfo=UTC)
# Enough stored threads to tell whose history it is.
_SAMPLE = 200


@dataclass(frozen=True, slots=True)
class Merged:
    changed: int
    outdated: int  # left out, because the history is known to be newer


def merge_export(connection: Connection, repository: Repository, export: Sequence[Issue]) -> Merged:
    """An older file never brings back what has been edited out or deleted since."""
    lock_repository(connection, repository.id)
    own = issues.c.repository_id == repository.id
    newest = connection.scalars(select(issues.c.number).where(own).order_by(-issues.c.number).limit(_SAMPLE))
    numbers = newest.all()
    stored = load_issues(connection, repository.id, {*numbers, *(issue.number or 0 for issue in export)})
    _check_same_repository(repository, stored, export)

    # The file says nowhere when it was made, but that was no earlier than the last thing in it.
    made_at = max(map(_last_change, export), default=_LONG_AGO)
    reaches_as_far = made_at >= (
        connection.scalar(select(func.max(issues.c.active_at)).where(own)) or made_at
    )
    is_before_sync = bool(repository.synced_at and made_at <= repository.synced_at)

    def is_current(news: Issue) -> bool:
        if not (known := stored.get(news.number or 0)):
            # A sync reads everything, so a gap is an issue that GitHub no longer has.
            return not (is_before_sync and (news.number or 0) < max(numbers, default=0))
        changed, known_until = _last_change(news), _last_change(known)
        if changed <= known_until and _predates_a_removal(news, known):
            return False
        if known.updated_at:
            is_later = made_at > known_until or (news.updated_at is not None and changed == known_until)
            return is_later and not is_before_sync
        return reaches_as_far or changed > known_until

    different = [issue for issue in export if issue != stored.get(issue.number or 0)]
    current = [_locked_as_before(news, stored) for news in different if is_current(news)]
    revision = connection.scalar(select(func.max(issues.c.revision)).where(own)) or 0
    if not repository.github_id:  # no sync will tell of deleted comments
        shortened = [_without_deleted(stored[news.number], news) for news in current if news.number in stored]
        save_issues(connection, repository.id, shortened)
    merge_threads(connection, repository.id, current)
    changed = connection.execute(select(func.count()).where(own, issues.c.revision > revision)).scalar_one()
    return Merged(changed, len(different) - len(current))


def _predates_a_removal(news: Issue, known: Issue) -> bool:
    """It shows a comment as never edited, or not hidden, that is known to be. `gh` dates neither."""
    stored = {comment.id: comment for comment in known.comments if comment.id}
    return any(
        (then.edited is False and now.edited) or (then.hidden is False and now.hidden)
        for then in news.comments
        if (now := stored.get(then.id or 0)) and now.body != then.body
    )


def _locked_as_before(news: Issue, stored: Mapping[int, Issue]) -> Issue:
    """`gh` does not export that a thread is locked as spam."""
    known = stored.get(news.number or 0, news)
    return replace(news, lock_reason=news.lock_reason or known.lock_reason)


def _without_deleted(known: Issue, news: Issue) -> Issue:
    """A file may stop short of a thread's end, but it skips no comment."""
    listed = {comment.id for comment in news.comments if comment.id}
    last = max(listed, default=0)
    return replace(
        known, comments=tuple(c for c in known.comments if not c.id or c.id in listed or c.id > last)
    )


def _last_change(issue: Issue) -> datetime:
    times = [issue.created_at, issue.updated_at, issue.closed_at]
    times += [time for comment in issue.comments for time in (comment.created_at, comment.updated_at)]
    return max(filter(None, times), default=_LONG_AGO)


def _check_same_repository(
    repository: Repository, stored: Mapping[int, Issue], export: Sequence[Issue]
) -> None:
    """A first import may go under any name. Another name is a rename if both hold the very same issue."""
    if not (stored or repository.github_id):
        return
    known = set(map(_identity, stored.values()))
    same = [issue for issue in export if issue.created_at and _identity(issue) in known]
    homes = _homes(stored.values())
    if repository.github_id or not homes:
        homes.add(repository.name.lower())
    if foreign := _homes(export) - homes - _homes(same):
        raise UnreadableInputError(
            f"the file holds issues of {min(foreign)}, but {repository.name} holds those of {min(homes)}."
            f" Nothing was imported: give another --repo, or run `knownfix forget {repository.name}` first"
        )


def _identity(issue: Issue) -> object:
    return issue.number, issue.created_at, issue.title


def _homes(threads: Iterable[Issue]) -> set[str]:
    addresses = (issue.url or next((comment.url for comment in issue.comments), None) for issue in threads)
    return {name.lower() for name in map(repository_of, addresses) if name}
