"""Brings up to date what is derived from a repository's stored history: its indexes and its models."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from sqlalchemy import Connection, Engine, exists, func, literal, select

from classifier.report import read_report
from knowledge import Progress, no_progress
from knowledge.docs.index import index_docs
from knowledge.docs.table import doc_sections, load_embedded
from knowledge.labels.training import train_labels
from knowledge.search.documents import embedded_text, unpack_vector
from knowledge.search.embedder import Embedder, Vectors
from knowledge.search.entries import indexed_numbers, load_entries, search_entries
from knowledge.search.index import train_ranker
from knowledge.search.indexing import index_pending
from knowledge.storage.issues import iter_issues, load_issues
from knowledge.storage.models import load_model, models, save_model
from knowledge.threads.members import load_members
from knowledge.threads.team import Team, infer_team

_VOUCHED, _PRESUMED = "vouched team", "team"
_FORMAT = "logins"

UNTAGGED_SAMPLE = 8
# One model's vectors differ a little between processors and precisions.
SAME_COSINE = 0.99
# An issue may have been edited since, or be read differently.
SAME_SHARE = 0.75


def learn(engine: Engine, repository_id: int, embedder: Embedder, progress: Progress = no_progress) -> None:
    """Index what has changed, and train the team, the ranker and the label model."""
    index_history(engine, repository_id, embedder, progress=progress)
    train_team(engine, repository_id)
    train_ranker(engine, repository_id, embedder, progress=progress)
    train_labels(engine, repository_id, embedder, progress=progress)


def index_history(
    engine: Engine,
    repository_id: int,
    embedder: Embedder,
    limit: int | None = None,
    progress: Progress = no_progress,
) -> int:
    """Index up to `limit` changed issues, then as many sections of the docs. Returns 0 once none is left."""
    tag_untagged(engine, repository_id, embedder)
    work = (engine, repository_id, embedder, limit, progress)
    return index_pending(*work) or index_docs(*work)


def train_team(engine: Engine, repository_id: int) -> None:
    """Infer the team and store it, so that no triage has to read the whole history."""
    with engine.connect() as connection:
        team = infer_team(iter_issues(connection, repository_id))
    with engine.begin() as connection:
        for kind, logins in ((_VOUCHED, team.vouched), (_PRESUMED, team.presumed)):
            save_model(
                connection, repository_id, kind, _FORMAT, {"logins": np.array(sorted(logins), dtype=str)}
            )


def load_team(connection: Connection, repository_id: int) -> Team:
    """The inferred team, and those whose rights GitHub has confirmed."""

    def logins(kind: str) -> frozenset[str]:
        stored = load_model(connection, repository_id, kind, _FORMAT)
        return frozenset(stored["logins"].tolist()) if stored else frozenset()

    return Team(logins(_VOUCHED) | load_members(connection, repository_id), logins(_PRESUMED))


def tag_untagged(engine: Engine, repository_id: int, embedder: Embedder) -> None:
    """Keeps the vectors that version 0.1.0 stored under the model's name alone, if they are this revision's.

    A sample is embedded again. If it comes out otherwise, everything is left to be indexed anew.
    """
    tagged = exists().where(
        search_entries.c.repository_id == repository_id,
        search_entries.c.made_with.startswith(embedder.tag, autoescape=True),
    )
    with engine.connect() as connection:
        if connection.scalar(select(tagged)):
            return
        sample = list(_untagged_sample(connection, repository_id, embedder.model_name))
    if not sample:
        return
    fresh = embedder.embed([text for text, _ in sample])
    same = [
        old.shape == new.shape and old @ new >= SAME_COSINE
        for (_, old), new in zip(sample, fresh, strict=True)
    ]
    if np.mean(same) >= SAME_SHARE:
        with engine.begin() as connection:
            _tag(connection, repository_id, embedder.model_name, embedder.tag)


def _untagged_sample(connection: Connection, repository_id: int, name: str) -> Iterator[tuple[str, Vectors]]:
    """Evenly spaced issues and headings, with their stored vectors."""
    made_with = f"{name} 2"
    numbers = indexed_numbers(connection, repository_id, made_with)
    entries = load_entries(
        connection, repository_id, made_with, numbers[:: len(numbers) // UNTAGGED_SAMPLE + 1]
    )
    for number, issue in load_issues(connection, repository_id, entries).items():
        with suppress(Exception):  # an unreadable issue was indexed as empty, and proves nothing
            yield embedded_text(read_report(issue)), unpack_vector(entries[number].vector)
    sections = load_embedded(connection, repository_id, name)
    for section, packed in sections[:: len(sections) // UNTAGGED_SAMPLE + 1]:
        yield section.title, unpack_vector(packed).reshape(2, -1)[0]


def _tag(connection: Connection, repository_id: int, name: str, tag: str) -> None:
    for table in (search_entries, models):
        connection.execute(
            table.update()
            .filter_by(repository_id=repository_id)
            .where(table.c.made_with.startswith(f"{name} ", autoescape=True))
            .values(made_with=literal(tag).concat(func.substr(table.c.made_with, len(name) + 1)))
        )
    connection.execute(
        doc_sections.update().filter_by(repository_id=repository_id, embedder=name).values(embedder=tag)
    )
