"""Reading threads: all of them in the first round, and in each later one those that have changed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from pydantic import ValidationError

from classifier.issue_json import first_problem
from knowledge.storage.columns import now
from knowledge.storage.threads import merge_threads
from worker.commands.queueing import queue_commands
from worker.sync.gone import delete_gone, lift_tombstones, wrongly_buried
from worker.sync.label_events import mark_label_events
from worker.sync.listing import begin_listing, take_listed
from worker.sync.missed_commands import missed_commands
from worker.sync.missed_issues import note_new_issues
from worker.sync.paging import turn_pages
from worker.sync.source import QueryFailedError, Source
from worker.sync.state import CLOCK_MARGIN, SyncState
from worker.sync.thread_json import COMMENTS_FRAGMENT, THREAD_FRAGMENTS, ThreadJson

_PAGE = """
issues(first: $size, after: $cursor, orderBy: {{field: $order, direction: DESC}}, filterBy: $filter) {{
  totalCount pageInfo {{ hasNextPage endCursor }} {nodes}
}}
"""
_MORE_COMMENTS = "issue(number: $number) { comments(first: 100, after: $cursor) { ...Comments } }"


def read_threads(source: Source, state: SyncState) -> Iterator[SyncState]:
    """Newest first. A thread that changes meanwhile is read by the next round."""
    return turn_pages(state, partial(_read_page, source), partial(_step_over, source))


def reread_threads(source: Source, numbers: Sequence[int]) -> bool:
    """Bring these threads up to date, and delete those that have gone. Returns whether anything changed."""
    asked_at = now()
    found = source.ask_about(numbers, "...Thread", THREAD_FRAGMENTS)
    deleted = delete_gone(source, [number for number, node in found.items() if not node])
    return _store(source, list(found.values()), asked_at) or deleted


def _read_page(source: Source, state: SyncState) -> tuple[SyncState, bool]:
    if state.listed is not None:
        numbers, state, has_more = take_listed(source, state)
        reread_threads(source, numbers)
        return note_new_issues(source, state, numbers), has_more
    asked_at = now()
    page = _page(source, state, "nodes { ...Thread }", THREAD_FRAGMENTS)
    _store(source, page["nodes"], asked_at)
    state = note_new_issues(source, state, [node["number"] for node in page["nodes"] if node])
    return _past(state, page, len(page["nodes"]))


def _step_over(source: Source, state: SyncState) -> tuple[SyncState, bool]:
    if state.listed is not None:
        numbers, state, has_more = take_listed(source, state)
        return state.without_threads(numbers), has_more
    try:
        page = _page(source, state, "nodes { number }")
    except QueryFailedError:
        return begin_listing(source, state), True
    return _past(state.without_threads(node["number"] for node in page["nodes"] if node), page, 1)


def _page(source: Source, state: SyncState, nodes: str, fragments: str = "") -> Any:
    return source.query(
        _PAGE.format(nodes=nodes),
        fragments,
        size=("Int!", state.page_size),
        cursor=("String", state.cursor),
        order=("IssueOrderField!", "UPDATED_AT" if state.since else "CREATED_AT"),
        filter=("IssueFilters", {"since": state.since} if state.since else {}),
    )["issues"]


def _past(state: SyncState, page: Any, count: int) -> tuple[SyncState, bool]:
    done, has_more = state.done + count, page["pageInfo"]["hasNextPage"]
    cursor = page["pageInfo"]["endCursor"] or state.cursor
    return replace(state, cursor=cursor, done=done, total=page["totalCount"] if has_more else done), has_more


def _store(source: Source, nodes: Sequence[Any], asked_at: datetime) -> bool:
    read = [_whole_thread(source, node) for node in nodes if node]
    threads = [thread for thread in read if not thread.is_our_digest]
    commands = missed_commands(source, read)
    alive = wrongly_buried(source, [thread.number for thread in threads])
    repository = source.repository
    with source.engine.begin() as connection:
        lift_tombstones(connection, repository.id, alive)
        issues = [thread.to_issue() for thread in threads]
        changed = merge_threads(connection, repository.id, issues, complete_at=asked_at - CLOCK_MARGIN)
        mark_label_events(connection, repository.id, threads, source.own_login)
        for issue, comment in commands:
            queue_commands(connection, repository, issue, comment)
    return changed > 0


def _whole_thread(source: Source, node: Any) -> ThreadJson:
    page = node["comments"]
    while page["pageInfo"]["hasNextPage"]:
        number, cursor = ("Int!", node["number"]), ("String", page["pageInfo"]["endCursor"])
        issue = source.query(_MORE_COMMENTS, COMMENTS_FRAGMENT, number=number, cursor=cursor)["issue"]
        if not issue:
            break  # deleted just now
        page = issue["comments"]
        node["comments"]["nodes"] += page["nodes"]
    return parse_thread(node)


def parse_thread(node: Any) -> ThreadJson:
    try:
        return ThreadJson.model_validate(node)
    except ValidationError as error:
        raise QueryFailedError(
            f"GitHub's issue {node['number']} is malformed: {first_problem(error)}"
        ) from error
