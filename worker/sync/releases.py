"""Reading a repository's releases, and which of them hold a change."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from classifier.issue import ClosingChange
from classifier.issue_json import GitHubJson, Text, Time
from knowledge.threads.releases import (
    Release,
    delete_releases,
    load_releases,
    next_comparison,
    save_comparison,
    save_releases,
)
from worker.context import Context
from worker.github.api import GitHubError, GoneError
from worker.github.repository import RepositoryClient
from worker.sync.source import Source, turn_pages
from worker.sync.state import SyncState

_PAGE = """
releases(first: $count, after: $cursor, orderBy: {{field: CREATED_AT, direction: DESC}}) {{
  pageInfo {{ hasNextPage endCursor }} {nodes}
}}
"""
_NODES = "nodes { tagName url description isDraft isPrerelease publishedAt tagCommit { oid committedDate } }"

MAX_REQUESTS_PER_CHANGE = 12


class _Commit(GitHubJson):
    oid: str | None = None
    committed_date: Time | None = None


class _ReleaseJson(GitHubJson):
    tag_name: Text
    url: Text
    published_at: Time
    is_prerelease: bool
    description: Text = ""
    tag_commit: _Commit = _Commit()

    def to_release(self) -> Release:
        return Release(
            tag=self.tag_name,
            url=self.url,
            published_at=self.published_at,
            prerelease=self.is_prerelease,
            commit=self.tag_commit.oid,
            committed_at=self.tag_commit.committed_date,
            notes=self.description,
        )


def read_releases(source: Source, state: SyncState) -> Iterator[SyncState]:
    """Newest first, until a page holds nothing new; to the end if the last round left a gap."""
    repository_id = source.repository.id
    stored = set(source.context.read(load_releases, repository_id))
    from_the_top, tags = state.cursor is None, set[str]()

    def read_page(state: SyncState) -> tuple[SyncState, bool]:
        page = _page(source, state, _NODES)
        published = (node for node in page["nodes"] if node and node["publishedAt"] and not node["isDraft"])
        listed = {_ReleaseJson.model_validate(node).to_release() for node in published}
        tags.update(release.tag for release in listed)
        state, has_more = _after_page(state, page, len(listed))
        with source.context.engine.begin() as connection:
            save_releases(connection, repository_id, listed - stored)
            if from_the_top and not has_more and "releases" not in state.troubles:
                delete_releases(connection, repository_id, {release.tag for release in stored} - tags)
        has_caught_up = listed and listed <= stored and "releases" not in state.troubled_before
        return state, has_more and not has_caught_up

    def step_over(state: SyncState) -> tuple[SyncState, bool]:
        state = state.with_trouble("Stepped over a release that GitHub fails on")
        return _after_page(state, _page(source, state), 1)

    return turn_pages(state, read_page, step_over)


def compare_with_releases(
    context: Context, repository_id: int, client: RepositoryClient, changes: Iterable[ClosingChange]
) -> bool:
    """
    Ask which release first held each change; return whether anything new was learned.

    It is asked only where an answer rests on it. The answer can do without, so failures are ignored.
    """
    learned = False
    with suppress(GitHubError):
        for change in changes:
            for _ in range(MAX_REQUESTS_PER_CHANGE):
                tag = context.read(next_comparison, repository_id, change)
                if not (tag and change.commit):
                    break
                holds = _holds(client, tag, change.commit)
                context.write(save_comparison, repository_id, change.commit, tag, holds)
                learned = True
    return learned


def _page(source: Source, state: SyncState, nodes: str = "") -> Any:
    paging = {"count": ("Int!", state.page_size), "cursor": ("String", state.cursor)}
    return source.query(_PAGE.format(nodes=nodes), "", **paging)["releases"]


def _after_page(state: SyncState, page: Any, count: int) -> tuple[SyncState, bool]:
    done, cursor = state.done + count, page["pageInfo"]["endCursor"] or state.cursor
    return replace(state, cursor=cursor, done=done, total=done), page["pageInfo"]["hasNextPage"]


def _holds(client: RepositoryClient, tag: str, commit: str) -> bool:
    # Only the first page carries the differences of the files, which can run to megabytes.
    try:
        compared = client.api.get(f"{client.path}/compare/{commit}...{quote(tag)}", per_page=1, page=2)
    except GoneError:  # no common ancestor, or the tag was removed
        return False
    return compared["status"] in ("ahead", "identical")
