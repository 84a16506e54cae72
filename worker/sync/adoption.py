"""Checking that a history which was imported under a name is that of the repository which bears it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import select

from classifier.issue import Issue
from knowledge.storage.actions import end_actions
from knowledge.storage.issues import issues, load_issues
from knowledge.storage.repositories import Repository, ensure_by_github_id, update_repository
from worker.github.errors import UnavailableError
from worker.sync.gone import home_of, is_our_name
from worker.sync.paging import retry_each
from worker.sync.source import Source
from worker.sync.state import MAX_FAILURES_IN_A_ROW, sync_state

SAMPLE = 15
_OF_THE_INSTALLATION = ("url", "installation_id", "private", "active", "added_at", "starts_in_shadow")


def set_aside_foreign_history(source: Source) -> tuple[Repository, str] | None:
    """
    Give another repository's threads a name of their own, before the backfill overwrites and deletes them.

    Returns the repository, which then starts empty under a new id, and what to tell the operator.
    """
    repository, state = source.repository, sync_state(source.repository)
    if state.started_at or state.audited_at or not _is_foreign(replace(source, patient=True)):
        return None
    name = f"{repository.name}-imported-{repository.id}"
    with source.engine.begin() as connection:
        pending = {"repository_id": repository.id, "state": "pending"}
        end_actions(connection, "skipped", "It rests on another repository's history.", **pending)
        detached = {"github_id": None, "installation_id": None, "active": False, "private": True}
        update_repository(connection, repository.id, name=name, lookup_name=name.lower(), **detached)
        fresh = ensure_by_github_id(connection, repository.github_id or 0, repository.name)
        inherited = {column: getattr(repository, column) for column in _OF_THE_INSTALLATION}
        fresh = update_repository(connection, fresh.id, **inherited)
    return (
        fresh,
        f"The issues imported as {repository.name} are not that repository's. They are kept as {name}.",
    )


def _is_foreign(source: Source) -> bool:
    sample = _sample(source)
    if not sample:
        return False
    described = source.query("hasIssuesEnabled createdAt")
    if not described["hasIssuesEnabled"]:
        return False  # nothing is read or deleted then, and each round asks again
    found: dict[int, Any] = {}
    unread = retry_each(sample, lambda number: found.update(source.ask_about([number], "title createdAt")))
    if not found and len(unread) > MAX_FAILURES_IN_A_ROW:
        raise UnavailableError("GitHub answered for none of the imported issues")
    if known := {number: node for number, node in found.items() if node}:
        same = [sample[number] for number, node in known.items() if _is_same(sample[number], node)]
        if 2 * len(same) < len(known):
            return True
        _note_former_names(source, same)
        return False
    founded = datetime.fromisoformat(described["createdAt"])
    homes = {home_of(issue) for issue in sample.values() if (issue.created_at or founded) >= founded}
    return not any(home and is_our_name(source, home) for home in homes)


def _note_former_names(source: Source, own: Sequence[Issue]) -> None:
    """GitHub redirects no name from another server, nor one that has been given out again."""
    names = tuple(sorted({home.lower() for home in map(home_of, own) if home}))
    state = replace(sync_state(source.repository), former_names=names)
    with source.engine.begin() as connection:
        update_repository(connection, source.repository.id, sync_state=state.as_json())


def _sample(source: Source) -> dict[int, Issue]:
    """Spread over the history, leaving out what has been opened since the installation."""
    repository = source.repository
    query = select(issues.c.number).where(
        issues.c.repository_id == repository.id, issues.c.thread.is_not(None)
    )
    if repository.active:
        installed = repository.added_at.replace(microsecond=0)
        query = query.where(issues.c.created_at.is_(None) | (issues.c.created_at < installed))
    with source.engine.connect() as connection:
        numbers = connection.scalars(query.order_by(issues.c.number)).all()
        return load_issues(connection, repository.id, numbers[:: len(numbers) // SAMPLE + 1])


def _is_same(stored: Issue, found: Any) -> bool:
    return stored.created_at == datetime.fromisoformat(found["createdAt"]) or stored.title == found["title"]
