"""A round reads labels, threads, releases and docs. The first is the backfill; each later one catches up."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timedelta

from knowledge.progress import Progress, no_progress
from knowledge.storage.columns import now
from knowledge.storage.issues import count_issues
from knowledge.storage.repositories import get_repository, update_repository
from worker.github.errors import GitHubError, RateLimitedError, RefusedError, UnavailableError
from worker.sync.audit import audit
from worker.sync.docs import fetch_docs, read_docs
from worker.sync.missed_issues import note_new_issues
from worker.sync.paging import retry_each
from worker.sync.releases import read_releases
from worker.sync.source import QueryFailedError, Source
from worker.sync.state import Stage, SyncState, sync_state
from worker.sync.threads import read_threads, reread_threads

BATCH = timedelta(seconds=15)
PAUSE_AFTER_FAILURE = timedelta(seconds=2)


def _read_labels(source: Source, state: SyncState) -> Iterator[SyncState]:
    source.keep_reserve("core")
    names = source.insist(source.client.label_names)
    with source.engine.begin() as connection:
        update_repository(connection, source.repository.id, label_names=names)
    yield replace(state, done=len(names), total=len(names))


def _retry(source: Source, state: SyncState) -> Iterator[SyncState]:
    """What earlier rounds stepped over."""
    threads = retry_each(state.unread_threads, lambda number: reread_threads(source, [number]))
    state = replace(note_new_issues(source, state, state.unread_threads), unread_threads=threads)
    yield state
    docs = retry_each(state.unread_docs.items(), lambda document: fetch_docs(source, dict([document])))
    yield replace(state, unread_docs=dict(docs))


# Each stage stores a page, then yields the state from which it could carry on.
_STAGES: dict[Stage, Callable[[Source, SyncState], Iterator[SyncState]]] = {
    "labels": _read_labels,
    "retries": _retry,
    "issues": read_threads,
    "releases": read_releases,
    "docs": read_docs,
    "audit": audit,
}
# A refusal of these stops nothing. They may need the Contents permission, which an operator may withhold.
_OPTIONAL: frozenset[Stage] = frozenset({"retries", "releases", "docs"})


def run_batch(
    source: Source, progress: Progress = no_progress, length: timedelta = BATCH
) -> timedelta | None:
    """Begin a round or carry it on. Returns when to call again, or None once the round is complete."""
    deadline = time.monotonic() + length.total_seconds()
    with source.engine.connect() as connection:
        repository = get_repository(connection, source.repository.id)
    first = state = sync_state(repository)
    source = replace(source, repository=repository, spares_quota=not first.complete_until, patient=True)
    try:
        for state in _steps(source, first):
            if not state.started_at:
                _save(source, state, sync_error=state.problem, synced_at=now())
                return None
            _save(source, state, sync_error=state.problem)
            if state.total:
                progress(f"Sync: {state.stage}", state.done, state.total)
            if time.monotonic() >= deadline and state.done < state.total:
                return timedelta()
    except RateLimitedError:
        raise
    except QueryFailedError as failure:
        _save(source, state.after_failed_page(), sync_error=str(failure))
        if state.page_size > 1:
            return PAUSE_AFTER_FAILURE
        raise
    except GitHubError as error:
        _save(source, state, sync_error=str(error))
        if isinstance(error, UnavailableError) and (state.stage, state.done) != (first.stage, first.done):
            return PAUSE_AFTER_FAILURE  # it got somewhere, so this does not count as a failed attempt
        raise
    return None


def _steps(source: Source, state: SyncState) -> Iterator[SyncState]:
    if not state.started_at:
        state = _begun(source, state)
    names = list(_STAGES)
    for stage in names[names.index(state.stage) :]:
        if stage != state.stage:
            state = replace(state, stage=stage, cursor=None, listed=None, done=0, total=0)
            yield state
        try:
            for state in _STAGES[stage](source, state):  # noqa: B020
                yield state
        except RefusedError as refusal:
            if stage not in _OPTIONAL:
                raise
            state = state.with_trouble(f"Could not read the {stage}. {refusal}")
        except QueryFailedError as failure:
            # Only the threads cannot wait for the next round, which reads what has changed since this one.
            if stage == "issues" or state.page_size > 1:
                raise
            state = state.after_failed_page().with_trouble(f"Could not finish the {stage}. {failure}")
    yield replace(
        state, complete_until=state.started_at, started_at=None, stage=names[0], cursor=None, done=0, total=0
    )


def _begun(source: Source, state: SyncState) -> SyncState:
    state = replace(state, started_at=now(), troubles={}, troubled_before=tuple(state.troubles))
    with source.engine.connect() as connection:
        if not state.audited_at and not count_issues(connection, source.repository.id):
            state = replace(state, audited_at=now())  # all that will be stored comes from GitHub
    return state


def _save(source: Source, state: SyncState, **values: object) -> None:
    with source.engine.begin() as connection:
        update_repository(connection, source.repository.id, sync_state=state.as_json(), **values)
