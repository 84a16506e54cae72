"""Who put a label on an issue or took it off, as far as the bot must remember."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from sqlalchemy import Column, Connection, Integer, Table, Text, select

from knowledge.storage.columns import Moment, metadata, now, owner
from knowledge.storage.database import upsert

label_marks = Table(
    "label_marks",
    metadata,
    owner(),
    Column("number", Integer, primary_key=True),
    Column("label", Text, primary_key=True),
    Column("mark", Text, nullable=False),
    Column("marked_at", Moment, nullable=False),
)

# applied: by the bot, and no person has confirmed it. confirmed, removed: by a person.
Mark = Literal["applied", "confirmed", "removed"]


def mark_labels(
    connection: Connection, repository_id: int, number: int, labels: Iterable[str], mark: Mark
) -> None:
    row = {"repository_id": repository_id, "number": number, "mark": mark, "marked_at": now()}
    upsert(connection, label_marks, [row | {"label": label} for label in labels])


def load_marks(
    connection: Connection, repository_id: int, number: int | None = None
) -> dict[int, dict[str, Mark]]:
    """Issue number, then label, to its mark."""
    query = select(label_marks).where(label_marks.c.repository_id == repository_id)
    if number is not None:
        query = query.where(label_marks.c.number == number)
    marks: dict[int, dict[str, Mark]] = defaultdict(dict)
    for row in connection.execute(query):
        marks[row.number][row.label] = row.mark
    return dict(marks)
