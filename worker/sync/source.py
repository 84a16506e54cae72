"""Reading one repository from GitHub: within its quota, and past the items that GitHub fails on."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

from knowledge.storage.repositories import Repository
from worker.context import Context
from worker.github.api import GoneError, RateLimitedError, UnavailableError
from worker.github.repository import RepositoryClient
from worker.sync.state import MAX_FAILURES_IN_A_ROW, SyncState

# Of each hourly quota: REST requests for triage and commands, GraphQL points for catching up.
RESERVE = 500

T = TypeVar("T")

# Given the state: the state after one more page, and whether more follow.
Turn = Callable[[SyncState], tuple[SyncState, bool]]


class QueryFailedError(UnavailableError):
    """GitHub is up, but cannot answer this: it is too heavy, or holds an item that it always fails on."""


@dataclass(frozen=True, slots=True)
class Source:
    """One repository on GitHub, and the database that its history goes to."""

    context: Context
    repository: Repository
    client: RepositoryClient
    own_login: str | None  # the App's, if there is one
    spares_quota: bool = False  # for reading in bulk: every query leaves the reserve alone
    retries: bool = False  # where nobody waits for the answer: a failure is looked into

    def save(self, state: SyncState, **values: object) -> None:
        """Store where the sync stands, with any other columns of the repository's row."""
        self.context.update(self.repository, sync_state=state.as_json(), **values)

    def query(self, fields: str, fragments: str = "", **variables: tuple[str, object]) -> Any:
        """Ask for fields of the repository. Each variable is given as its GraphQL type and its value."""
        if self.spares_quota:
            self.keep_reserve("graphql")
        return self.with_retry(lambda: self._query(fields, fragments, **variables))

    def ask_about(self, numbers: Sequence[int], fields: str, fragments: str = "") -> dict[int, Any]:
        """The same fields of several issues at once. None for one that is not there; left out if unknown."""
        if not numbers:
            return {}
        asked = " ".join(f"i{number}: issue(number: {number}) {{ {fields} }}" for number in numbers)
        found = self.query(f"hasIssuesEnabled {asked}", fragments)
        # With issues switched off, none of them is found.
        return {number: found[f"i{number}"] for number in numbers} if found["hasIssuesEnabled"] else {}

    def with_retry(self, ask: Callable[[], T]) -> T:
        """A request that fails twice, while GitHub answers a trivial one between, is itself at fault."""
        if not self.retries:
            return ask()
        with suppress(UnavailableError):
            return ask()
        self._query("")
        try:
            return ask()
        except UnavailableError as error:
            raise QueryFailedError(str(error)) from error

    def _query(self, fields: str, fragments: str = "", **variables: tuple[str, object]) -> Any:
        owner, name = self.repository.name.split("/")
        declared = "".join(f", ${key}: {kind}" for key, (kind, _) in variables.items())
        found = self.client.api.graphql(
            f"query($owner: String!, $name: String!{declared}) "
            f"{{ repository(owner: $owner, name: $name) {{ databaseId {fields} }} }} {fragments}",
            owner=owner,
            name=name,
            **{key: value for key, (_, value) in variables.items()},
        )["repository"]
        # After a rename that we missed, the name may be another repository's.
        if not found or found["databaseId"] != self.repository.github_id:
            raise GoneError(404, f"{self.repository.name} is gone, or is now another repository's name")
        return found

    def keep_reserve(self, resource: str) -> None:
        api = self.client.api
        if api.quota_left.get(resource, RESERVE) < RESERVE:
            quota = api.get("/rate_limit")["resources"][resource]  # costs nothing
            if quota["remaining"] < RESERVE:
                raise RateLimitedError(timedelta(seconds=max(quota["reset"] - time.time(), 1)))


def turn_pages(state: SyncState, read: Turn, step_over: Turn) -> Iterator[SyncState]:
    """
    Yield the state after each page.

    A page that fails is raised to the round, which halves it until it is answered or holds one item. That
    item is stepped over, and later rounds ask for it alone.
    """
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
    """Read each item alone, and return those still unread. The ones that just failed come last."""
    waiting, failed = list(items), list[T]()
    while waiting and len(failed) < MAX_FAILURES_IN_A_ROW:
        item = waiting.pop(0)
        try:
            read(item)
        except QueryFailedError:
            failed.append(item)
    return (*waiting, *failed)
