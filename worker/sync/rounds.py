"""A round reads labels, threads, releases and docs. The first is the backfill; each later one catches up."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timedelta

from knowledge.progress import Progress, no_progress
from knowledge.storage.columns import now
from knowledge.storage.repositories import get_repository, update_repository
from worker.github.errors import GitHubError, RateLimitedError, RefusedError, UnavailableError
from worker.sync.audit import audit
from worker.sync.docs import read_docs
from worker.sync.releases import read_releases
from worker.sync.source import Source
from worker.sync.state import LARGEST_PAGE, Stage, SyncState, sync_state
from worker.sync.threads import read_threads

BATCH = timedelta(seconds=15)
PAUSE_AFTER_FAILURE = timedelta(seconds=2)


def _read_labels(source: Source, state: SyncState) -> Iterator[SyncState]:
    source.keep_reserve("core")
    names = source.client.label_names()
    with source.engine.begin() as connection:
        update_repository(connection, source.repository.id, label_names=names)
    yield replace(state, done=len(names), total=len(names))


# Each stage stores a page, then yields the state from which it could carry on.
_STAGES: dict[Stage, Callable[[Source, SyncState], Iterator[SyncState]]] = {
    "labels": _read_labels,
    "issues": read_threads,
    "releases": read_releases,
    "docs": read_docs,
    "audit": audit,
}
# These need the Contents permission, which an operator may withhold.
_OPTIONAL: frozenset[Stage] = frozenset({"releases", "docs"})


def run_batch(
    source: Source, progress: Progress = no_progress, length: timedelta = BATCH
) -> timedelta | None:
    """Begin a round or carry it on. Returns when to call again, or None once the round is complete."""
    deadline = time.monotonic() + length.total_seconds()
    with source.engine.connect() as connection:
        first = state = sync_state(get_repository(connection, source.repository.id))
    source = replace(source, spares_quota=not first.complete_until)
    try:
        for state in _steps(source, first):
            if not state.started_at:
                _save(source, state, sync_error="; ".join(state.skipped) or None, synced_at=now())
                return None
            _save(source, state, sync_error=None)
            if state.total:
                progress(f"Sync: {state.stage}", state.done, state.total)
            if time.monotonic() >= deadline and state.done < state.total:
                return timedelta()
    except RateLimitedError:
        raise
    except GitHubError as error:
        if isinstance(error, UnavailableError):
            # A query that is too heavy ends in a 502, a time-out or half a reply.
            state = replace(state, page_size=max(state.page_size // 2, 1))
        _save(source, state, sync_error=str(error))
        if isinstance(error, UnavailableError) and (state.stage, state.done) != (first.stage, first.done):
            return PAUSE_AFTER_FAILURE  # it got somewhere, so this does not count as a failed attempt
        raise
    return None


def _steps(source: Source, state: SyncState) -> Iterator[SyncState]:
    if not state.started_at:
        state = replace(state, started_at=now(), skipped=())
    names = list(_STAGES)
    for stage in names[names.index(state.stage) :]:
        if stage != state.stage:
            state = replace(state, stage=stage, cursor=None, done=0, total=0)
            yield state
        try:
            for state in _STAGES[stage](source, state):  # noqa: B020
                yield state
        except RefusedError as refusal:
            if stage not in _OPTIONAL or refusal.status != 403:
                raise
            state = replace(state, skipped=(*state.skipped, f"Could not read the {stage}. {refusal}"))
    yield replace(
        state,
        complete_until=state.started_at,
        started_at=None,
        stage=names[0],
        cursor=None,
        done=0,
        total=0,
        page_size=LARGEST_PAGE,
    )


def _save(source: Source, state: SyncState, **values: object) -> None:
    with source.engine.begin() as connection:
        update_repository(connection, source.repository.id, sync_state=state.as_json(), **values)
