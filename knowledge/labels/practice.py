"""How a repository labels its issues, as it is stored between training and use."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy import Connection

from classifier.labels.model import LabelModel
from knowledge.search.embedder import Embedder
from knowledge.search.indexing import made_with as vectors_made_with
from knowledge.storage.models import load_model, save_model

KIND = "labels"
FEATURES_VERSION = 5


@dataclass(frozen=True, slots=True)
class Practice:
    source: str = ""  # a digest of what it was learned from
    in_use: tuple[str, ...] = ()  # the labels seen in the history, the most used first
    plain_precision: Mapping[str, float] = field(default_factory=dict)  # per label that a rule stands for
    model: LabelModel | None = None


def made_with(embedder: Embedder) -> str:
    return f"{vectors_made_with(embedder)} labels {FEATURES_VERSION}"


def save_practice(connection: Connection, repository_id: int, embedder: Embedder, practice: Practice) -> None:
    arrays = {
        "source": np.array(practice.source),
        "in_use": np.array(practice.in_use, np.str_),
        "plain_labels": np.array(list(practice.plain_precision), np.str_),
        "plain_precision": np.array(list(practice.plain_precision.values())),
    }
    learned = practice.model.to_arrays() if practice.model else {}
    save_model(connection, repository_id, KIND, made_with(embedder), arrays | learned)


def load_practice(connection: Connection, repository_id: int, embedder: Embedder) -> Practice | None:
    arrays = load_model(connection, repository_id, KIND, made_with(embedder))
    if arrays is None:
        return None
    return Practice(
        str(arrays["source"]),
        tuple(arrays["in_use"].tolist()),
        dict(zip(arrays["plain_labels"].tolist(), arrays["plain_precision"].tolist(), strict=True)),
        LabelModel.from_arrays(arrays) if "labels" in arrays else None,
    )
