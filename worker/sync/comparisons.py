"""Asking GitHub which release first held a change. Only where an answer rests on it, never in bulk."""

from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import quote

from sqlalchemy import Engine

from classifier.issue import ClosingChange
from knowledge.threads.releases import next_comparison, save_comparison
from worker.github.errors import GitHubError, RefusedError
from worker.github.repository import RepositoryClient

MAX_REQUESTS_PER_CHANGE = 12


def compare_with_releases(
    engine: Engine, repository_id: int, client: RepositoryClient, changes: Iterable[ClosingChange]
) -> bool:
    """Whether anything new was learned. An answer can do without it, so GitHub's failures are ignored."""
    learned = False
    with suppress(GitHubError):
        for change in changes:
            for _ in range(MAX_REQUESTS_PER_CHANGE):
                with engine.connect() as connection:
                    tag = next_comparison(connection, repository_id, change)
                if not (tag and change.commit):
                    break
                holds = _holds(client, tag, change.commit)
                with engine.begin() as connection:
                    save_comparison(connection, repository_id, change.commit, tag, holds)
                learned = True
    return learned


def _holds(client: RepositoryClient, tag: str, commit: str) -> bool:
    # Only the first page carries the differences of the files, which can run to megabytes.
    try:
        compared = client.api.get(f"{client.path}/compare/{commit}...{quote(tag)}", per_page=1, page=2)
    except RefusedError as refusal:
        if refusal.is_gone:  # no common ancestor, or the tag was removed
            return False
        raise
    return compared["status"] in ("ahead", "identical")
