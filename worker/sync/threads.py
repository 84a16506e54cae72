"""Reading threads: all of them in the first round, and in each later one those that have changed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection

from classifier.issue import Issue
from knowledge.storage.columns import now
from knowledge.storage.decisions import load_decision
from knowledge.storage.issues import load_issues
from knowledge.storage.repositories import Repository
from knowledge.storage.threads import delete_thread, merge_threads
from worker.commands.parsing import find_commands
from worker.kinds import request_triage
from worker.sync.label_events import mark_label_events
from worker.sync.source import Source
from worker.sync.state import LARGEST_PAGE, SyncState
from worker.sync.thread_json import COMMENTS_FRAGMENT, THREAD_FRAGMENTS, ThreadJson

FRESH_FOR = timedelta(hours=24)
# Our clock is not GitHub's, and its replicas lag.
CLOCK_MARGIN = timedelta(minutes=2)
PAGE_GROWTH = 2

_PAGE = """
issues(first: $size, after: $cursor, orderBy: {field: $order, direction: DESC}, filterBy: $filter) {
  totalCount pageInfo { hasNextPage endCursor } nodes { ...Thread }
}
"""
_MORE_COMMENTS = "issue(number: $number) { comments(first: 100, after: $cursor) { ...Comments } }"


def read_threads(source: Source, state: SyncState) -> Iterator[SyncState]:
    """Newest first. A thread that changes meanwhile is read by the next round."""
    since = state.complete_until and (state.complete_until - CLOCK_MARGIN).isoformat(timespec="seconds")
    while True:
        asked_at = now()
        page = source.query(
            _PAGE,
            THREAD_FRAGMENTS,
            size=("Int!", state.page_size),
            cursor=("String", state.cursor),
            order=("IssueOrderField!", "UPDATED_AT" if since else "CREATED_AT"),
            filter=("IssueFilters", {"since": since} if since else {}),
        )["issues"]
        _store(source, page["nodes"], asked_at)
        done, has_more = state.done + len(page["nodes"]), page["pageInfo"]["hasNextPage"]
        state = replace(
            state,
            cursor=page["pageInfo"]["endCursor"] or state.cursor,
            done=done,
            total=page["totalCount"] if has_more else done,
            page_size=min(state.page_size + PAGE_GROWTH, LARGEST_PAGE),
        )
        yield state
        if not has_more:
            return


def reread_threads(source: Source, numbers: Sequence[int]) -> bool:
    """Bring these threads up to date, and delete those that have gone. Returns whether anything changed."""
    asked_at = now()
    found = ask_about(source, numbers, "...Thread", THREAD_FRAGMENTS)
    deleted = delete_gone(source, [number for number, node in found.items() if not node])
    return _store(source, list(found.values()), asked_at) or deleted


def ask_about(source: Source, numbers: Sequence[int], fields: str, fragments: str = "") -> dict[int, Any]:
    """The same fields of several issues in one request. None for one that has gone; left out if unknown."""
    if not numbers:
        return {}
    asked = " ".join(f"i{number}: issue(number: {number}) {{ {fields} }}" for number in numbers)
    found = source.query(f"hasIssuesEnabled {asked}", fragments)
    # With issues switched off, none of them is found.
    return {number: found[f"i{number}"] for number in numbers} if found["hasIssuesEnabled"] else {}


def delete_gone(source: Source, numbers: Sequence[int]) -> bool:
    """Returns whether any of them was stored."""
    with source.engine.begin() as connection:
        gone = [n for n, issue in load_issues(connection, source.repository.id, numbers).items() if issue.id]
        for number in gone:
            delete_thread(connection, source.repository.id, number)
    return bool(gone)


def _store(source: Source, nodes: Sequence[Any], asked_at: datetime) -> bool:
    read = (ThreadJson.model_validate(_with_all_comments(source, node)) for node in nodes if node)
    threads = [thread for thread in read if not thread.is_our_digest]
    issues = [thread.to_issue() for thread in threads]
    repository = source.repository
    with source.engine.begin() as connection:
        changed = merge_threads(connection, repository.id, issues, complete_at=asked_at - CLOCK_MARGIN)
        mark_label_events(connection, repository.id, threads, source.own_login)
        for issue in issues:
            if _was_missed(connection, repository, issue):
                request_triage(connection, repository.id, issue)
    return changed > 0


def _with_all_comments(source: Source, node: Any) -> Any:
    page = node["comments"]
    while page["pageInfo"]["hasNextPage"]:
        number, cursor = ("Int!", node["number"]), ("String", page["pageInfo"]["endCursor"])
        issue = source.query(_MORE_COMMENTS, COMMENTS_FRAGMENT, number=number, cursor=cursor)["issue"]
        if not issue:
            break  # deleted just now
        page = issue["comments"]
        node["comments"]["nodes"] += page["nodes"]
    return node


def _was_missed(connection: Connection, repository: Repository, issue: Issue) -> bool:
    if not (repository.active and issue.state == "open" and issue.created_at and issue.number):
        return False
    is_new = issue.created_at > max(repository.added_at, now() - FRESH_FOR)
    if not is_new or load_decision(connection, repository.id, issue.number):
        return False
    # We have missed its commands too, and they may be `mute` or `wrong`.
    return not any(find_commands(comment.body) for comment in issue.comments)
