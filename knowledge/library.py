"""The histories that one process keeps ready."""

import threading
from collections import OrderedDict
from dataclasses import replace

from sqlalchemy import Engine

from knowledge.docs.index import DocIndex
from knowledge.history import History
from knowledge.labels.suggesting import Labeller
from knowledge.search.embedder import load_embedder
from knowledge.search.index import IssueIndex
from knowledge.search.untagged import tag_untagged
from knowledge.storage.repositories import Repository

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
