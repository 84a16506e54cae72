"""Bringing the stored entries up to the stored issues. An entry depends on its own issue alone."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection, Engine

from classifier.facts import Report
from classifier.issue import Issue
from classifier.report import read_report
from knowledge.progress import Progress, no_progress
from knowledge.search import entries as stored
from knowledge.search.activity import read_activity
from knowledge.search.documents import pack_vector, unpack_vector
from knowledge.search.embedder import Embedder, Vectors
from knowledge.search.entries import Entry, Pending
from knowledge.search.terms import read_terms
from knowledge.search.text import distil
from knowledge.search.untagged import tag_untagged
from knowledge.storage.issues import load_issues
from knowledge.storage.repositories import get_repository

log = logging.getLogger(__name__)

BATCH_SIZE = 256
# Raise it when an entry would come out differently: every history is then indexed again.
FORMAT = 2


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
    tag_untagged(engine, repository_id, embedder)
    with engine.connect() as connection:
        pending = stored.pending(connection, repository_id, made_with(embedder))
    chosen = pending[:limit]
    for start in range(0, len(chosen), BATCH_SIZE):
        index_batch(engine, repository_id, embedder, chosen[start : start + BATCH_SIZE])
        progress("Indexing", min(start + BATCH_SIZE, len(chosen)), len(chosen))
    return len(pending) - len(chosen)


def index_batch(engine: Engine, repository_id: int, embedder: Embedder, batch: Sequence[Pending]) -> None:
    """An issue is read and embedded again only if its title or body changed."""
    revisions = {issue.number: issue.revision for issue in batch}
    with engine.connect() as connection:
        repository = get_repository(connection, repository_id)
        issues = load_issues(connection, repository_id, revisions)
        old = stored.load_entries(connection, repository_id, made_with(embedder), revisions)
    read = {n: old[n] for n, issue in issues.items() if n in old and old[n].content == _content(issue)}
    reports = {n: _read(issue) for n, issue in issues.items() if n not in read}
    vectors = embedder.embed([distil(report) for report in reports.values()])
    for (n, report), vector in zip(reports.items(), vectors, strict=True):
        read[n] = _entry(n, issues[n], report, vector)
    entries = [
        replace(read[n], revision=revision, activity=read_activity(issues[n], repository.name).pack())
        if n in issues
        else stored.tombstone(n, revision)
        for n, revision in revisions.items()
    ]
    with engine.begin() as connection:
        stored.save_entries(connection, repository_id, made_with(embedder), entries)


def load_vectors(connection: Connection, repository_id: int, embedder: Embedder) -> dict[int, Vectors]:
    rows = stored.stored_vectors(connection, repository_id, made_with(embedder))
    return {number: unpack_vector(vector) for number, vector in rows}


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
        content=_content(issue),
        fingerprint=error.fingerprint if error else None,
        headline=error.headline if error else None,
        environment={name: fact.value for name, fact in report.environment.items()},
        vector=pack_vector(vector),
        terms=read_terms(report).pack(),
        activity=b"",
    )


def _content(issue: Issue) -> str:
    return hashlib.sha256(f"{issue.title}\0{issue.body}".encode()).hexdigest()[:32]
