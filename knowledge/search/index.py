"""Searching one repository's history."""

import threading
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
from sqlalchemy import Engine

from classifier.facts import Report
from classifier.failures.symptoms import is_symptom
from classifier.issue import Issue
from knowledge.search.calibration import RELATED, SAME, chances, gather_evidence, share_more_than_the_error
from knowledge.search.candidates import View, draw_pool, view_of
from knowledge.search.corpus import Corpus
from knowledge.search.documents import read_document, stored_document
from knowledge.search.embedder import Embedder, Vectors
from knowledge.search.entries import heads, iter_stored, pending
from knowledge.search.features import as_matrix, describe
from knowledge.search.indexing import index_batch, made_with
from knowledge.search.loading import Mirror
from knowledge.search.ranker import Ranker, shipped_ranker
from knowledge.search.text import distil
from knowledge.search.training import KIND, load_ranker, ranker_made_with
from knowledge.storage.models import trained_at

# A search first indexes the newest changes itself. A longer backlog is for the indexing job.
INDEXED_BY_A_SEARCH = 8
# So many issues with the report's very error are listed even if the ranker prefers others.
KEPT_FOR_THEIR_ERROR = 3


@dataclass(frozen=True, slots=True)
class Match:
    number: int
    score: float  # the chance that it is related, made to fall with the rank
    same_failure: bool
    may_be_related: bool  # also true of the same failure
    cosine: float = 0.0
    same_fingerprint: bool = False


class IssueIndex:
    """Thread-safe. Every search sees what any process has stored until then."""

    def __init__(self, engine: Engine, repository_id: int, embedder: Embedder) -> None:
        self._engine, self._repository_id, self._embedder = engine, repository_id, embedder
        self._made_with = made_with(embedder)
        self._lock = threading.Lock()
        self._mirror = Mirror(repository_id, self._made_with)
        self._revision = 0
        self._ranker = shipped_ranker()
        self._trained_at: datetime | None = None

    @property
    def size(self) -> int:
        """How many issues are held in memory."""
        return len(self._mirror.corpus or ())

    def vector(self, issue: Issue, report: Report) -> Vectors:
        vector: Vectors = self._embedder.embed([distil(report)])[0]
        return vector

    def search(
        self, issue: Issue, report: Report, vector: Vectors, limit: int = 10, *, before: int | None
    ) -> list[Match]:
        """Best first. With `before`, only lower numbers, as they stood when `issue` was opened."""
        corpus, ranker = self._refresh()
        if not corpus:
            return []
        view = view_of(corpus, read_document(replace(issue, comments=()), report, vector), before)
        if not view.place:
            return []
        pool = draw_pool(view)
        ranked = pool[np.argsort(-ranker.score(as_matrix(describe(view, pool))), kind="stable")]
        symptom = bool(report.error and is_symptom(report.error))
        places = np.arange(len(ranked), dtype=float)
        if report.error and not symptom:
            same = np.flatnonzero(corpus.fingerprints[ranked] == view.query.document.fingerprint)
            places[same[:KEPT_FOR_THEIR_ERROR]] -= len(ranked)
        return self._matches(view, ranked[np.sort(places.argsort()[:limit])].tolist(), symptom)

    def _matches(self, view: View, rows: list[int], symptom: bool) -> list[Match]:
        report, numbers = view.query.document, view.corpus.numbers[rows].tolist()
        with self._engine.connect() as connection:
            entries = iter_stored(connection, self._repository_id, self._made_with, numbers=numbers)
            documents = {entry.number: stored_document(entry) for entry in entries if entry.vector}
        matches = []
        for row, number in zip(rows, numbers, strict=True):
            if earlier := documents.get(number):
                chance = chances(gather_evidence(view, row, earlier, self._embedder, is_symptom=symptom))
                matches.append(
                    Match(
                        number,
                        chance.related,
                        same_failure=chance.same >= SAME
                        and (not symptom or share_more_than_the_error(view, earlier)),
                        may_be_related=chance.related >= RELATED,
                        cosine=float(report.vector @ earlier.vector),
                        same_fingerprint=bool(report.fingerprint)
                        and report.fingerprint == earlier.fingerprint,
                    )
                )
        return _falling(matches)

    def _refresh(self) -> tuple[Corpus | None, Ranker]:
        place = (self._repository_id, self._made_with)
        with self._lock:
            with self._engine.connect() as connection:
                revision, sequence = heads(connection, self._repository_id)
                changed = pending(connection, *place, self._revision) if revision != self._revision else []
                trained = trained_at(connection, self._repository_id, KIND, ranker_made_with(self._embedder))
                if trained != self._trained_at:
                    self._ranker = load_ranker(connection, self._repository_id, self._embedder)
                    self._trained_at = trained
            if changed:
                written = sorted((c for c in changed if not c.deleted), key=lambda change: -change.revision)
                due = [change for change in changed if change.deleted] + written[:INDEXED_BY_A_SEARCH]
                index_batch(self._engine, self._repository_id, self._embedder, due)
            self._revision = revision
            with self._engine.connect() as connection:
                sequence = heads(connection, self._repository_id)[1] if changed else sequence
                self._mirror.follow(connection, sequence)
            return self._mirror.corpus, self._ranker


def _falling(matches: list[Match]) -> list[Match]:
    """Where a match is likelier than those above it, they share their mean (isotonic regression)."""
    runs: list[list[float]] = []
    for match in matches:
        runs.append([match.score])
        while len(runs) > 1 and np.mean(runs[-1]) > np.mean(runs[-2]):
            runs[-2:] = [runs[-2] + runs[-1]]
    scores = [sum(run) / len(run) for run in runs for _ in run]
    return [replace(match, score=score) for match, score in zip(matches, scores, strict=True)]
