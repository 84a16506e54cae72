"""A repository's releases, and what GitHub has said about which commits they hold."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import Boolean, Column, Connection, Table, Text, select

from knowledge.storage.columns import Moment, metadata, owner
from knowledge.storage.database import upsert

releases = Table(
    "releases",
    metadata,
    owner(),
    Column("tag", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("published_at", Moment, nullable=False),
    Column("prerelease", Boolean, nullable=False),
    Column("commit", Text),
    Column("committed_at", Moment),
    Column("notes", Text, nullable=False),
)

comparisons = Table(
    "release_comparisons",
    metadata,
    owner(),
    Column("commit", Text, primary_key=True),
    Column("tag", Text, primary_key=True),
    Column("holds", Boolean, nullable=False),
)


@dataclass(frozen=True, slots=True)
class Release:
    tag: str
    url: str
    published_at: datetime
    prerelease: bool = False
    commit: str | None = None  # what the tag points at
    committed_at: datetime | None = None
    notes: str = ""


def save_releases(connection: Connection, repository_id: int, published: Iterable[Release]) -> None:
    rows = {release.tag: asdict(release) | {"repository_id": repository_id} for release in published}
    upsert(connection, releases, list(rows.values()))


def delete_releases(connection: Connection, repository_id: int, tags: Iterable[str]) -> None:
    for tag in tags:
        for table in (releases, comparisons):
            connection.execute(table.delete().filter_by(repository_id=repository_id, tag=tag))


def load_releases(connection: Connection, repository_id: int) -> list[Release]:
    """Oldest first."""
    query = select(*(column for column in releases.c if column.name != "repository_id")).where(
        releases.c.repository_id == repository_id
    )
    return [Release(**row) for row in connection.execute(query.order_by(releases.c.published_at)).mappings()]


def save_comparison(connection: Connection, repository_id: int, commit: str, tag: str, holds: bool) -> None:
    """`holds`: the commit is an ancestor of the tag."""
    row = {"repository_id": repository_id, "commit": commit, "tag": tag, "holds": holds}
    upsert(connection, comparisons, [row])


def load_comparisons(connection: Connection, repository_id: int, commit: str) -> Mapping[str, bool]:
    """Per tag that was compared, whether the commit is among its ancestors."""
    query = select(comparisons).filter_by(repository_id=repository_id, commit=commit)
    return {row.tag: row.holds for row in connection.execute(query)}
