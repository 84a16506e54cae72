"""One repository's stored knowledge, as triage reads it."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from sqlalchemy import Engine

from classifier.issue import Issue
from knowledge.docs.index import DocIndex
from knowledge.labels.suggesting import Labeller
from knowledge.learning import load_team
from knowledge.search.embedder import Embedder, load_embedder
from knowledge.search.index import IssueIndex
from knowledge.search.indexing import tag_untagged
from knowledge.storage.issues import load_issues
from knowledge.storage.lessons import Lesson, LessonKind, load_lessons
from knowledge.storage.repositories import Repository, find_by_name
from knowledge.threads.team import Team


@dataclass(frozen=True, slots=True)
class History:
    engine: Engine
    repository: Repository
    embedder: Embedder
    index: IssueIndex
    labeller: Labeller
    docs: DocIndex
    history_of: Callable[[Repository], "History"]
    moment: datetime | None = None

    def as_of(self, moment: datetime | None) -> Self:
        """For a replay: threads, lessons and releases as they stood at that time."""
        return replace(self, moment=moment)

    def threads(self, numbers: Iterable[int]) -> dict[int, Issue]:
        with self.engine.connect() as connection:
            stored = load_issues(connection, self.repository.id, numbers)
        return {
            number: as_it_stood(issue, self.moment)
            for number, issue in stored.items()
            if _is_past(issue.created_at, self.moment)
        }

    def lessons(self, kind: LessonKind) -> list[Lesson]:
        with self.engine.connect() as connection:
            taught = load_lessons(connection, self.repository.id, kind)
        return [lesson for lesson in taught if _is_past(lesson.taught_at, self.moment)]

    def team(self) -> Team:
        with self.engine.connect() as connection:
            return load_team(connection, self.repository.id)

    def siblings(self, names: Sequence[str]) -> list["History"]:
        """Those of the named repositories that may be shown in this one."""
        if not names:
            return []
        with self.engine.connect() as connection:
            named = [find_by_name(connection, name) for name in dict.fromkeys(map(str.lower, names))]
        return [
            self.history_of(other).as_of(self.moment)
            for other in named
            if other
            and other.id != self.repository.id
            and other.installation_id is not None
            and other.installation_id == self.repository.installation_id
            and not other.private
        ]


def as_it_stood(issue: Issue, moment: datetime | None) -> Issue:
    if moment is None:
        return issue
    issue = replace(issue, comments=tuple(c for c in issue.comments if _is_past(c.created_at, moment)))
    if _is_past(issue.closed_at, moment):
        return issue
    return replace(
        issue, state="open", state_reason=None, closed_at=None, duplicate_of=None, closed_by=None, closer=None
    )


def _is_past(time: datetime | None, moment: datetime | None) -> bool:
    return time is None or moment is None or time <= moment


MAX_ISSUES_IN_MEMORY = 100_000
# Label models and docs take memory however few issues a repository has.
MAX_REPOSITORIES_IN_MEMORY = 32


class Library:
    """Thread-safe. The repositories used longest ago leave memory, and load again when they are needed."""

    def __init__(self, engine: Engine, embedder_name: str, max_issues: int = MAX_ISSUES_IN_MEMORY) -> None:
        self.embedder = load_embedder(embedder_name)
        self._engine = engine
        self._max_issues = max_issues
        self._kept: OrderedDict[int, History] = OrderedDict()
        self._lock = threading.Lock()

    def history(self, repository: Repository) -> History:
        with self._lock:
            history = self._kept.pop(repository.id, None) or self._open(repository)
            self._kept[repository.id] = history
            while len(self._kept) > 1 and self._is_full():
                self._kept.popitem(last=False)
        return replace(history, repository=repository)

    def _is_full(self) -> bool:
        held = sum(history.index.size for history in self._kept.values())
        return held > self._max_issues or len(self._kept) > MAX_REPOSITORIES_IN_MEMORY

    def _open(self, repository: Repository) -> History:
        place = (self._engine, repository.id, self.embedder)
        tag_untagged(*place)
        return History(
            engine=self._engine,
            repository=repository,
            embedder=self.embedder,
            index=IssueIndex(*place),
            labeller=Labeller(*place),
            docs=DocIndex(*place),
            history_of=self.history,
        )
