"""Deleting the threads that GitHub no longer has, and no others."""

import re
from collections.abc import Sequence
from functools import cache, partial

from sqlalchemy import ColumnElement, Connection, select

from classifier.issue import Issue
from knowledge.storage.issues import issues, load_issues
from knowledge.storage.threads import delete_thread
from worker.github.errors import RefusedError
from worker.sync.source import Source
from worker.sync.state import sync_state

_ADDRESS = re.compile(r"https?://[^/]+/(?P<repository>[\w.-]+/[\w.-]+)/(?P<kind>issues|pull)/\d+", re.ASCII)


def delete_gone(source: Source, numbers: Sequence[int]) -> bool:
    """Given numbers under which GitHub has no issue. Returns whether anything was deleted."""
    with source.engine.connect() as connection:
        stored = load_issues(connection, source.repository.id, numbers)
    is_ours = cache(partial(is_our_name, source))

    def was_our_issue(number: int, issue: Issue) -> bool:
        if address := _ADDRESS.match(issue.url or ""):
            return address["kind"] == "issues" and is_ours(address["repository"])
        return not _is_pull_request(source, number)

    gone = [number for number, issue in stored.items() if was_our_issue(number, issue)]
    with source.engine.begin() as connection:
        for number in gone:
            delete_thread(connection, source.repository.id, number)
    return bool(gone)


def home_of(issue: Issue) -> str | None:
    """The OWNER/NAME in its address."""
    address = _ADDRESS.match(issue.url or "")
    return address["repository"] if address else None


def is_our_name(source: Source, name: str) -> bool:
    """The repository's name, or one that it had, as an import has shown or GitHub's redirect does."""
    if name.lower() in (source.repository.name.lower(), *sync_state(source.repository).former_names):
        return True
    try:
        described = source.insist(lambda: source.client.api.get(f"/repos/{name}"))
    except RefusedError:
        return False
    return bool(described["id"] == source.repository.github_id)


def _is_pull_request(source: Source, number: int) -> bool:
    source.keep_reserve("core")
    try:
        return source.insist(lambda: source.client.issue(number)).is_pull_request
    except RefusedError as refusal:
        return not refusal.is_gone  # the App need not be allowed to see pull requests


def wrongly_buried(source: Source, numbers: Sequence[int]) -> list[int]:
    """
    Those of these issues, just read, that we hold as deleted although GitHub has them.

    A number that an import used may be given out later. GitHub is asked again, since the issue may also
    have been deleted while we read.
    """
    with source.engine.connect() as connection:
        buried = connection.scalars(
            select(issues.c.number).where(_buried(source.repository.id, numbers))
        ).all()
    return [number for number, node in source.ask_about(buried, "number").items() if node]


def lift_tombstones(connection: Connection, repository_id: int, numbers: Sequence[int]) -> None:
    if numbers:
        connection.execute(issues.delete().where(_buried(repository_id, numbers)))


def _buried(repository_id: int, numbers: Sequence[int]) -> ColumnElement[bool]:
    return (
        (issues.c.repository_id == repository_id) & issues.c.number.in_(numbers) & issues.c.thread.is_(None)
    )
