"""Training a repository's labels on its stored history."""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np
from sqlalchemy import Engine

from classifier.facts import Report
from classifier.labels.examples import Example
from classifier.labels.model import LabelModel
from classifier.labels.plain import plain_precision
from classifier.report import read_report
from knowledge.labels.history import labels_in_use, load_examples
from knowledge.labels.marks import load_marks
from knowledge.labels.practice import Practice, load_practice, save_practice
from knowledge.progress import Progress, no_progress
from knowledge.search.embedder import Embedder, Vectors
from knowledge.search.indexing import load_vectors

STEP = "Learning labels"
LITTLE_HISTORY = 300  # triaged issues; with more, only learned labels are applied
REPORTS_READ = 600


def train_labels(
    engine: Engine, repository_id: int, embedder: Embedder, progress: Progress = no_progress
) -> None:
    """Learn and store the repository's labels, unless they were learned from just this history."""
    with engine.connect() as connection:
        examples = load_examples(connection, repository_id, load_marks(connection, repository_id))
        vectors = load_vectors(connection, repository_id, embedder) if examples else {}
        stored = load_practice(connection, repository_id, embedder)
    source = _digest(examples, vectors)
    if stored and stored.source == source:
        return
    progress(STEP, 0, 1)
    reports = [read_report(example.issue) for example in examples[-REPORTS_READ:]]
    plain = plain_precision(examples, reports) if len(examples) < LITTLE_HISTORY else {}
    practice = Practice(source, tuple(labels_in_use(examples)), plain, _fit(examples, vectors, reports))
    with engine.begin() as connection:
        save_practice(connection, repository_id, embedder, practice)
    progress(STEP, 1, 1)


def _fit(
    examples: Sequence[Example], vectors: Mapping[int, Vectors], reports: Sequence[Report]
) -> LabelModel | None:
    if not vectors:
        return None
    # Imported late: scikit-learn is slow to load, and many runs have nothing to learn.
    from classifier.labels.fitting import fit_labels

    missing = np.zeros_like(next(iter(vectors.values())))
    return fit_labels(
        examples, np.array([vectors.get(e.issue.number or 0, missing) for e in examples]), reports
    )


def _digest(examples: Sequence[Example], vectors: Mapping[int, Vectors]) -> str:
    digest = hashlib.sha256()
    for example in examples:
        issue = example.issue
        verdicts = map(sorted, (example.given, example.removed, example.unconfirmed, example.triaged))
        digest.update(repr((issue.number in vectors, issue.title, *verdicts)).encode())
        digest.update(issue.body.encode())
    return digest.hexdigest()
