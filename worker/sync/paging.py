"""
Getting past what GitHub fails on.

A page that fails is halved until it is answered, or holds one item. That item is stepped over, and later
rounds ask for it alone.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from worker.sync.source import QueryFailedError
from worker.sync.state import MAX_FAILURES_IN_A_ROW, SyncState

T = TypeVar("T")
# Given the state: the state after one more page, and whether more follow.
Turn = Callable[[SyncState], tuple[SyncState, bool]]


def turn_pages(state: SyncState, read: Turn, step_over: Turn) -> Iterator[SyncState]:
    """Yields after each page. The round, which sees every failure that is raised, halves the page."""
    has_more = True
    while has_more:
        try:
            state, has_more = read(state)
        except QueryFailedError:
            if state.page_size > 1:
                raise
            state, has_more = step_over(state)
            state = state.after_failed_page()
            yield state
            if has_more and state.pace.failed_items >= MAX_FAILURES_IN_A_ROW:
                raise
        else:
            state = state.after_good_page()
            yield state


def retry_each(items: Iterable[T], read: Callable[[T], object]) -> tuple[T, ...]:
    """Returns what is still unread. What has just failed comes last, so that all get their turn."""
    waiting, failed = list(items), list[T]()
    while waiting and len(failed) < MAX_FAILURES_IN_A_ROW:
        item = waiting.pop(0)
        try:
            read(item)
        except QueryFailedError:
            failed.append(item)
    return (*waiting, *failed)
