"""Finding the changes that leave no newer date behind: deletions, transfers, hiding, renamed labels."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import Any

from sqlalchemy import select

from classifier.issue import Issue
from knowledge.storage.columns import now
from knowledge.storage.issues import count_issues, issues, load_issues
from worker.sync.source import Source
from worker.sync.state import SyncState
from worker.sync.thread_json import OUTLINE, ThreadJson
from worker.sync.threads import ask_about, delete_gone, reread_threads

AUDIT_EVERY = timedelta(days=1)
ISSUES_PER_REQUEST = 100


def audit(source: Source, state: SyncState) -> Iterator[SyncState]:
    """Compare every stored thread with GitHub: daily, and as soon as the counts show that one has gone."""
    if state.cursor is None:
        stored, surplus = _count(source)
        if not state.audited_at:  # the backfill has just read everything
            yield replace(state, audited_at=now(), surplus=surplus)
            return
        if surplus <= state.surplus and now() - state.audited_at < AUDIT_EVERY:
            yield replace(state, surplus=surplus)
            return
        state = replace(state, total=stored)
    while batch := _stored_after(source, int(state.cursor or 0)):
        _compare(replace(source, spares_quota=True), batch, state.page_size)
        state = replace(state, cursor=str(max(batch)), done=state.done + len(batch))
        yield state
    yield replace(state, audited_at=now(), surplus=_count(source)[1], total=state.done)


def _count(source: Source) -> tuple[int, int]:
    """How many issues are stored, and how many more that is than GitHub has."""
    with source.engine.connect() as connection:
        stored = count_issues(connection, source.repository.id)
    return stored, stored - source.query("issues { totalCount }")["issues"]["totalCount"]


def _stored_after(source: Source, number: int) -> dict[int, Issue]:
    following = select(issues.c.number).where(
        issues.c.repository_id == source.repository.id, issues.c.number > number, issues.c.thread.is_not(None)
    )
    with source.engine.connect() as connection:
        numbers = connection.scalars(following.order_by(issues.c.number).limit(ISSUES_PER_REQUEST)).all()
        return load_issues(connection, source.repository.id, numbers)


def _compare(source: Source, batch: dict[int, Issue], page_size: int) -> None:
    found = ask_about(source, list(batch), OUTLINE)
    delete_gone(source, [number for number, node in found.items() if not node])
    stale = [number for number, node in found.items() if node and _differs(batch[number], node)]
    for start in range(0, len(stale), page_size):
        reread_threads(source, stale[start : start + page_size])


def _differs(stored: Issue, outline: Any) -> bool:
    """A thread with more comments than an outline lists always differs, and so is read whole."""
    found = ThreadJson.model_validate(outline).to_issue()
    return (
        outline["comments"]["totalCount"] > len(found.comments)
        or found.closer not in (None, stored.closer)
        or _marks(found) != _marks(stored)
    )


def _marks(issue: Issue) -> object:
    comments = {(comment.id, comment.updated_at, bool(comment.hidden)) for comment in issue.comments}
    return issue.id, issue.updated_at, issue.state, issue.lock_reason, set(issue.labels), comments
