"""A scratch database that holds only the past, so that no part of triage can see the future."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import chain
from tempfile import TemporaryDirectory
from typing import get_args

from sqlalchemy import Connection, Engine, event

from knowledge.history import History, Library
from knowledge.labels.marks import load_marks, mark_labels
from knowledge.learning import learn
from knowledge.reports.timeline import Timeline
from knowledge.search.entries import load_entries, search_entries
from knowledge.search.indexing import index_pending, made_with
from knowledge.storage.database import open_database, upsert
from knowledge.storage.issues import save_issues
from knowledge.storage.lessons import Lesson, LessonKind, load_lessons, save_lesson
from knowledge.storage.repositories import ensure_by_name, update_repository
from knowledge.threads.releases import Release, comparisons, load_releases, save_releases

THREADS_AT_ONCE = 1000


@contextmanager
def scratch_database() -> Iterator[Engine]:
    with TemporaryDirectory(prefix="knownfix-backtest-") as folder:
        engine = open_database(f"sqlite:///{folder}/past.db")
        event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous=OFF"))
        engine.dispose()  # so that every connection is a new one, and has that setting
        try:
            yield engine
        finally:
            engine.dispose()


class Past:
    """A repository as it was at one step of its timeline. It moves forward a step at a time from `start`."""

    def __init__(self, present: History, scratch: Engine, timeline: Timeline, start: int) -> None:
        self._present, self._scratch, self._timeline, self._start = present, scratch, timeline, start
        self._threads = timeline.changes(start)
        self._dated: dict[int, list[Lesson | Release]] = defaultdict(list)
        real = present.repository
        with present.engine.connect() as source, scratch.begin() as connection:
            self._id = ensure_by_name(connection, real.name).id
            copy = update_repository(connection, self._id, url=real.url, label_names=real.label_names)
            self._marks = load_marks(source, real.id)
            taught = (load_lessons(source, real.id, kind) for kind in get_args(LessonKind))
            for lesson in chain.from_iterable(taught):
                self._dated[max(start, timeline.first_step_after(lesson.taught_at))].append(lesson)
            for release in load_releases(source, real.id):
                self._dated[max(start, timeline.first_step_after(release.published_at))].append(release)
            # These are looked up by tag, so they say nothing until their release is there.
            compared = source.execute(comparisons.select().filter_by(repository_id=real.id)).mappings()
            upsert(connection, comparisons, [{**row, "repository_id": self._id} for row in compared])
        self.history = Library(scratch, present.embedder.name).history(copy)

    def move_to(self, step: int) -> None:
        positions = sorted(self._threads.pop(step, ()))
        with self._scratch.begin() as connection:
            for first in range(0, len(positions), THREADS_AT_ONCE):
                self._store_threads(connection, positions[first : first + THREADS_AT_ONCE], step)
            for news in self._dated.pop(step, ()):
                if isinstance(news, Lesson):
                    save_lesson(connection, self._id, news)
                else:
                    save_releases(connection, self._id, [news])
        index_pending(self._scratch, self._id, self.history.embedder)

    def retrain(self) -> None:
        learn(self._scratch, self._id, self.history.embedder)

    def _store_threads(self, connection: Connection, positions: Sequence[int], step: int) -> None:
        timeline = self._timeline
        save_issues(connection, self._id, [timeline.as_it_stood(position, step) for position in positions])
        new = positions if step == self._start else [step - 1] * (step - 1 in positions)
        self._lend_entries(connection, [timeline.numbers[position] for position in new])
        for position in positions:
            if step >= timeline.settles_at(position):
                number = timeline.numbers[position]
                for label, mark in self._marks.get(number, {}).items():
                    mark_labels(connection, self._id, number, [label], mark)

    def _lend_entries(self, connection: Connection, numbers: Sequence[int]) -> None:
        """Marked out of date, so that indexing keeps just what follows from title and body."""
        features = made_with(self._present.embedder)
        with self._present.engine.connect() as source:
            entries = load_entries(source, self._present.repository.id, features, numbers)
        shared = {"repository_id": self._id, "made_with": features, "sequence": 0, "revision": 0}
        upsert(connection, search_entries, [asdict(entry) | shared for entry in entries.values()])
