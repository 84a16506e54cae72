"""A whole round with a plain token, for a repository on which the App need not be installed."""

import time
from collections.abc import Callable
from dataclasses import replace

from knowledge.progress import Progress
from knowledge.storage.repositories import Repository, ensure_by_github_id, update_repository
from worker.context import Context
from worker.github.api import Api
from worker.github.errors import RateLimitedError, UnavailableError
from worker.github.payloads import RepositoryJson
from worker.github.repository import RepositoryClient
from worker.sync.adoption import set_aside_foreign_history
from worker.sync.rounds import run_batch
from worker.sync.source import Source

MAX_FAILURES_IN_A_ROW = 7
FIRST_PAUSE_SECONDS = 0.5


def sync_by_token(
    context: Context, name: str, token: str, progress: Progress, tell: Callable[[str], None]
) -> Repository:
    """Waits out rate limits and short outages, and says so through `tell`."""
    api = Api(context.config.github_api_url, lambda: token)
    source, failures = None, 0
    while True:
        try:
            source = source or _open(context, api, name, tell)
            again_in, failures = run_batch(source, progress), 0
            if again_in is None:
                return context.repository(source.repository.id)
            seconds = again_in.total_seconds()
        except RateLimitedError as limit:
            tell(str(limit))
            seconds = limit.wait.total_seconds()
        except UnavailableError as error:
            failures += 1
            # A first request that fails is more likely a wrong token or address than an outage.
            if not source or failures == MAX_FAILURES_IN_A_ROW:
                raise
            tell(f"{error}; trying again")
            seconds = FIRST_PAUSE_SECONDS * 2 ** (failures - 1)
        time.sleep(seconds)


def _open(context: Context, api: Api, name: str, tell: Callable[[str], None]) -> Source:
    described = RepositoryJson.model_validate(api.get(f"/repos/{name}"))
    with context.engine.begin() as connection:
        stored = ensure_by_github_id(connection, described.id, described.full_name)
        repository = update_repository(
            connection, stored.id, url=described.html_url, private=described.private
        )
    own_login = context.app.login if context.credentials else None
    source = Source(context.engine, repository, RepositoryClient(api, repository.name), own_login)
    if set_aside := set_aside_foreign_history(source):
        repository, news = set_aside
        tell(news)
    return replace(source, repository=repository)
