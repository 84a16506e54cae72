"""What GitHub's permission endpoint has said of people who answer in a repository."""

from datetime import datetime

from sqlalchemy import Boolean, Column, Connection, Table, Text, select

from knowledge.storage.columns import Moment, metadata, now, owner
from knowledge.storage.database import upsert

members = Table(
    "members",
    metadata,
    owner(),
    Column("login", Text, primary_key=True),
    Column("has_rights", Boolean, nullable=False),  # to triage, or more
    Column("checked_at", Moment, nullable=False),
)


def save_member(connection: Connection, repository_id: int, login: str, has_rights: bool) -> None:
    row = {"repository_id": repository_id, "login": login, "has_rights": has_rights, "checked_at": now()}
    upsert(connection, members, [row])


def load_members(connection: Connection, repository_id: int) -> frozenset[str]:
    query = select(members.c.login).filter_by(repository_id=repository_id, has_rights=True)
    return frozenset(connection.scalars(query))


def checked_since(connection: Connection, repository_id: int, since: datetime) -> set[str]:
    query = select(members.c.login).filter_by(repository_id=repository_id)
    return set(connection.scalars(query.where(members.c.checked_at >= since)))
