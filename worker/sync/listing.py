"""Listing a round's threads through REST, for when GraphQL's own list fails on one of them."""

from dataclasses import replace
from urllib.parse import urlencode

from worker.github.api import PAGE_SIZE
from worker.sync.source import Source
from worker.sync.state import SyncState


def begin_listing(source: Source, state: SyncState) -> SyncState:
    """From the top, since neither API takes the other's cursor."""
    wanted = {"state": "all", "per_page": PAGE_SIZE} | ({"since": state.since} if state.since else {})
    return replace(state, listed=(), cursor=f"{source.client.path}/issues?{urlencode(wanted)}", done=0)


def take_listed(source: Source, state: SyncState) -> tuple[tuple[int, ...], SyncState, bool]:
    """The numbers of the next page of threads, the state after it, and whether more follow."""
    listed, cursor = state.listed or (), state.cursor
    if cursor and not listed:
        source.keep_reserve("core")
        reply = source.client.api.request("GET", cursor)
        listed = tuple(item["number"] for item in reply.data if "pull_request" not in item)
        cursor = reply.next_page
    taken, left = listed[: state.page_size], listed[state.page_size :]
    done, has_more = state.done + len(taken), bool(left or cursor)
    total = max(state.total, done + 1) if has_more else done
    return taken, replace(state, listed=left, cursor=cursor, done=done, total=total), has_more
