"""Merging an exported file into a history, which may be newer than the file or another repository's."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, func, select

from classifier.issue import Issue
from classifier.issue_files import UnreadableInputError
from classifier.links import repository_of
from knowledge.storage.issues import issues, load_issues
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
        if known.updated_at:
            is_later = made_at > _last_change(known) or news.updated_at == known.updated_at
            return is_later and not is_before_sync
        return reaches_as_far or _last_change(news) > _last_change(known)

    different = [issue for issue in export if issue != stored.get(issue.number or 0)]
    current = list(filter(is_current, different))
    return Merged(merge_threads(connection, repository.id, current), len(different) - len(current))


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
    return {name.lower() for issue in threads if (name := repository_of(issue.url))}
