"""Version 0.1.0 stored vectors under the model's name alone. If they are this revision's, they are kept."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from sqlalchemy import Connection, Engine, exists, func, literal, select

from classifier.report import read_report
from knowledge.docs.table import doc_sections, load_embedded
from knowledge.search.documents import unpack_vector
from knowledge.search.embedder import Embedder, Vectors
from knowledge.search.entries import indexed_numbers, load_entries, search_entries
from knowledge.search.text import distil
from knowledge.storage.issues import load_issues
from knowledge.storage.models import models

SAMPLE = 8
# One model's vectors differ a little between processors and precisions.
SAME_COSINE = 0.99
# An issue may have been edited since, or be read differently.
SAME_SHARE = 0.75


def tag_untagged(engine: Engine, repository_id: int, embedder: Embedder) -> None:
    """A sample is embedded again. If it comes out otherwise, everything is left to be indexed anew."""
    tagged = exists().where(
        search_entries.c.repository_id == repository_id,
        search_entries.c.made_with.startswith(embedder.tag, autoescape=True),
    )
    with engine.connect() as connection:
        if connection.scalar(select(tagged)):
            return
        sample = list(_sample(connection, repository_id, embedder.model_name))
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


def _sample(connection: Connection, repository_id: int, name: str) -> Iterator[tuple[str, Vectors]]:
    """Evenly spaced issues and headings, with their stored vectors."""
    made_with = f"{name} 2"
    numbers = indexed_numbers(connection, repository_id, made_with)
    entries = load_entries(connection, repository_id, made_with, numbers[:: len(numbers) // SAMPLE + 1])
    for number, issue in load_issues(connection, repository_id, entries).items():
        with suppress(Exception):  # an unreadable issue was indexed as empty, and proves nothing
            yield distil(read_report(issue)), unpack_vector(entries[number].vector)
    sections = load_embedded(connection, repository_id, name)
    for section, packed in sections[:: len(sections) // SAMPLE + 1]:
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
