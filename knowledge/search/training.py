"""Refining the shipped ranker on a repository's own links."""

import hashlib
import random
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import cache

import numpy as np
from sqlalchemy import Connection, Engine

from knowledge.progress import Progress, no_progress
from knowledge.search.candidates import draw_pool, view_of
from knowledge.search.corpus import Corpus
from knowledge.search.documents import stored_document
from knowledge.search.embedder import Embedder
from knowledge.search.entries import heads, iter_stored
from knowledge.search.features import as_matrix, describe
from knowledge.search.indexing import made_with
from knowledge.search.loading import load_corpus
from knowledge.search.ranker import SHIPPED, Example, Ranker, shipped_ranker
from knowledge.storage.lessons import load_lessons
from knowledge.storage.models import load_model, save_model

STEP = "Training the ranker"
KIND = "ranker"
MOST_LINKED_ISSUES = 1500
LONGEST_LAG = 0.4
PULL = 500
STEPS = 12


def train_ranker(
    engine: Engine, repository_id: int, embedder: Embedder, progress: Progress = no_progress
) -> None:
    """Does nothing if the stored ranker was trained on just this history."""
    with engine.connect() as connection:
        wrong = {
            (lesson.number, lesson.subject) for lesson in load_lessons(connection, repository_id, "wrong")
        }
        source = np.array([heads(connection, repository_id)[1], len(wrong)])
        stored = load_model(connection, repository_id, KIND, ranker_made_with(embedder))
        if stored and np.array_equal(stored["source"], source):
            return
        progress(STEP, 0, 1)
        examples = []
        if corpus := load_corpus(connection, repository_id, made_with(embedder)):
            links = {
                number: {other for other in earlier if (number, f"thread:{other}") not in wrong}
                for number, earlier in list(corpus.links().items())[-MOST_LINKED_ISSUES:]
            }
            examples = list(linked_examples(connection, repository_id, embedder, corpus, links))
    ranker = shipped_ranker()
    if examples:
        ranker = ranker.fit(examples, anchor=ranker, pull=PULL, steps=STEPS)
    with engine.begin() as connection:
        arrays = asdict(ranker) | {"source": source}
        save_model(connection, repository_id, KIND, ranker_made_with(embedder), arrays)
    progress(STEP, 1, 1)


def linked_examples(
    connection: Connection,
    repository_id: int,
    embedder: Embedder,
    corpus: Corpus,
    links: Mapping[int, set[int]],
) -> Iterator[Example]:
    """
    Each linked issue's candidates as they stood when it was opened, if a right one is among them.

    Each comes a second time with the newer threads' activity hidden, so that the ranker does not count on it.
    """
    for entry in list(iter_stored(connection, repository_id, made_with(embedder), numbers=links)):
        if not entry.vector:
            continue
        whole = view_of(corpus, stored_document(entry), entry.number)
        for view in (whole, whole.lagging(random.Random(entry.number).uniform(0, LONGEST_LAG))):
            rows = draw_pool(view)
            linked = np.isin(corpus.numbers[rows], list(links[entry.number]))
            if linked.any():
                yield Example(as_matrix(describe(view, rows)), linked)


def load_ranker(connection: Connection, repository_id: int, embedder: Embedder) -> Ranker:
    arrays = load_model(connection, repository_id, KIND, ranker_made_with(embedder))
    if not arrays:
        return shipped_ranker()
    del arrays["source"]
    return Ranker(**arrays)


def ranker_made_with(embedder: Embedder) -> str:
    return f"{made_with(embedder)} {_shipped_version()}"


@cache
def _shipped_version() -> str:
    """New shipped weights may mean new features, which a ranker refined from the old ones cannot read."""
    return hashlib.sha256(SHIPPED.read_bytes()).hexdigest()[:12]
