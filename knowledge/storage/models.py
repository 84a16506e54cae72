"""Trained models, kept as plain arrays: a pickle would run whatever the database held."""

import io
from collections.abc import Mapping
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Column, Connection, LargeBinary, Table, Text, select

from knowledge.storage.columns import Moment, metadata, now, owner
from knowledge.storage.database import upsert

models = Table(
    "models",
    metadata,
    owner(),
    Column("kind", Text, primary_key=True),
    # The embedder and features behind the arrays; under others they mean nothing.
    Column("made_with", Text, nullable=False),
    Column("trained_at", Moment, nullable=False),
    Column("arrays", LargeBinary, nullable=False),
)


def save_model(
    connection: Connection, repository_id: int, kind: str, made_with: str, arrays: Mapping[str, NDArray[Any]]
) -> None:
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, **arrays)
    row = {"repository_id": repository_id, "kind": kind, "made_with": made_with, "trained_at": now()}
    upsert(connection, models, [row | {"arrays": packed.getvalue()}])


def load_model(
    connection: Connection, repository_id: int, kind: str, made_with: str
) -> dict[str, NDArray[Any]] | None:
    query = select(models.c.arrays).filter_by(repository_id=repository_id, kind=kind, made_with=made_with)
    packed = connection.scalar(query)
    return dict(np.load(io.BytesIO(packed), allow_pickle=False)) if packed else None


def trained_at(connection: Connection, repository_id: int, kind: str, made_with: str) -> datetime | None:
    """A cheap way to see whether a loaded model is still the newest."""
    query = select(models.c.trained_at).filter_by(repository_id=repository_id, kind=kind, made_with=made_with)
    return connection.scalars(query).first()
