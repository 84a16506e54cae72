"""Keeps the stored entries up with the stored issues, and a corpus in memory up with the entries."""

import hashlib
import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from sqlalchemy import Connection, Engine, select

from classifier.facts import Report
from classifier.issue import Issue
from classifier.report import read_report
from knowledge import Progress, no_progress
from knowledge.search.corpus import MOST_ISSUES, Corpus, Segment
from knowledge.search.documents import (
    Document,
    embedded_text,
    pack_vector,
    read_activity,
    stored_document,
    unpack_vector,
)
from knowledge.search.embedder import Embedder, Vectors
from knowledge.search.entries import (
    READING,
    Entry,
    Pending,
    Stored,
    indexed_numbers,
    iter_stored,
    load_entries,
    pending,
    save_entries,
    search_entries,
    tombstone,
)
from knowledge.search.terms import read_terms
from knowledge.search.weighting import Weighting
from knowledge.storage.issues import load_issues
from knowledge.storage.repositories import get_repository

log = logging.getLogger(__name__)

BATCH_SIZE = 256
# Raise it when old entries cannot be compared with new ones: every history is then embedded again.
FORMAT = 2

WEIGHTING_SAMPLE = 12_000
# Once this much of a history has changed, what is usual in it is learned again.
STALE_SHARE = 0.2
MOST_CHANGES = 10_000


def made_with(embedder: Embedder) -> str:
    return f"{embedder.tag} {FORMAT}"


def index_pending(
    engine: Engine,
    repository_id: int,
    embedder: Embedder,
    limit: int | None = None,
    progress: Progress = no_progress,
) -> int:
    """Index up to `limit` of the issues that changed, newest first, and return how many remain."""
    with engine.connect() as connection:
        due = pending(connection, repository_id, made_with(embedder))
    chosen = due[:limit]
    for start in range(0, len(chosen), BATCH_SIZE):
        index_batch(engine, repository_id, embedder, chosen[start : start + BATCH_SIZE])
        progress("Indexing", min(start + BATCH_SIZE, len(chosen)), len(chosen))
    return len(due) - len(chosen)


def index_batch(engine: Engine, repository_id: int, embedder: Embedder, batch: Sequence[Pending]) -> None:
    """An issue is read again if its text or READING changed, and embedded again if its text or error did."""
    revisions = {issue.number: issue.revision for issue in batch}
    with engine.connect() as connection:
        repository = get_repository(connection, repository_id)
        issues = load_issues(connection, repository_id, revisions)
        old = load_entries(connection, repository_id, made_with(embedder), revisions)
    same = {n: old[n] for n, issue in issues.items() if n in old and old[n].content.endswith(_hash(issue))}
    read = {n: entry for n, entry in same.items() if entry.content.startswith(READING)}
    reports = {n: _read(issue) for n, issue in issues.items() if n not in read}
    vectors = {
        n: unpack_vector(same[n].vector)
        for n, report in reports.items()
        if n in same and same[n].headline == (report.error and report.error.headline)
    }
    texts = {n: embedded_text(report) for n, report in reports.items() if n not in vectors}
    vectors.update(zip(texts, embedder.embed(list(texts.values())), strict=True))
    read |= {n: _entry(n, issues[n], report, vectors[n]) for n, report in reports.items()}
    entries = [
        replace(read[n], revision=revision, activity=read_activity(issues[n], repository.name).pack())
        if n in issues
        else tombstone(n, revision)
        for n, revision in revisions.items()
    ]
    with engine.begin() as connection:
        save_entries(connection, repository_id, made_with(embedder), entries)


def load_vectors(connection: Connection, repository_id: int, embedder: Embedder) -> dict[int, Vectors]:
    query = select(search_entries.c.number, search_entries.c.vector).where(search_entries.c.content != "")
    rows = connection.execute(query.filter_by(repository_id=repository_id, made_with=made_with(embedder)))
    return {number: unpack_vector(vector) for number, vector in rows}


def load_corpus(connection: Connection, repository_id: int, made_with: str) -> Corpus | None:
    numbers = indexed_numbers(connection, repository_id, made_with)
    chosen = numbers[:: len(numbers) // WEIGHTING_SAMPLE + 1]
    sample = _documents(iter_stored(connection, repository_id, made_with, numbers=chosen))
    if not sample:
        return None
    weighting = Weighting(sample)
    del sample
    entries = (entry for entry in iter_stored(connection, repository_id, made_with) if entry.vector)
    segments = []
    while documents := _documents(islice(entries, MOST_ISSUES)):
        segments.append(Segment(documents, weighting))
    return Corpus(weighting, segments) if segments else None


class CorpusCache:
    """Follows one repository's stored entries. Changes go into small segments behind the loaded ones."""

    def __init__(self, repository_id: int, made_with: str) -> None:
        self.corpus: Corpus | None = None
        self._place = (repository_id, made_with)
        self._sequence = 0
        self._room = 0  # for changes, before everything is loaded again
        self._fresh: list[list[Document]] = []  # what each of the last segments was made from
        self._deleted: list[int] = []

    def follow(self, connection: Connection, sequence: int) -> None:
        if sequence == self._sequence:
            return
        changes = list(islice(iter_stored(connection, *self._place, after=self._sequence), self._room + 1))
        if self.corpus and sequence > self._sequence and len(changes) <= self._room:
            self._room -= len(changes)
            self.corpus = self._extended(self.corpus, changes)
        else:
            self.corpus, self._fresh, self._deleted = None, [], []
            self.corpus = load_corpus(connection, *self._place)
            self._room = min(int(len(self.corpus or ()) * STALE_SHARE), MOST_CHANGES)
        self._sequence = sequence

    def _extended(self, corpus: Corpus, changes: Sequence[Stored]) -> Corpus:
        self._deleted += [entry.number for entry in changes if not entry.vector]
        segments = list(corpus.segments)
        if documents := _documents(changes):
            # Like carrying in addition: few segments, and no issue is indexed more than a few times.
            while self._fresh and len(self._fresh[-1]) <= 4 * len(documents):
                documents = self._fresh.pop() + documents
                segments.pop()
            self._fresh.append(documents)
            segments.append(Segment(documents, corpus.weighting))
        return Corpus(corpus.weighting, segments, self._deleted)


def _documents(entries: Iterable[Stored]) -> list[Document]:
    return [stored_document(entry) for entry in entries if entry.vector]


def _read(issue: Issue) -> Report:
    try:
        return read_report(issue)
    except Exception:  # or one unreadable issue would stop every search in its repository
        log.exception("issue %s cannot be read, and is indexed as empty", issue.number)
        return Report()


def _entry(number: int, issue: Issue, report: Report, vector: Vectors) -> Entry:
    error = report.error
    return Entry(
        number=number,
        revision=0,
        content=READING + _hash(issue),
        fingerprint=error.fingerprint if error else None,
        headline=error.headline if error else None,
        environment={name: fact.value for name, fact in report.environment.items()},
        vector=pack_vector(vector),
        terms=read_terms(report).pack(),
        activity=b"",
    )


def _hash(issue: Issue) -> str:
    return hashlib.sha256(f"{issue.title}\0{issue.body}".encode()).hexdigest()[:32]
