"""The admin's signed-in browsers. An ended session stays until it expires, so it cannot start again."""

from datetime import timedelta

from sqlalchemy import Boolean, Column, Connection, Table, Text, select

from knowledge.storage.columns import Moment, metadata, now
from knowledge.storage.database import insert

sessions = Table(
    "sessions",
    metadata,
    # No secret: it counts only inside a cookie that the admin token has signed.
    Column("id", Text, primary_key=True),
    Column("expires_at", Moment, nullable=False),
    Column("ended", Boolean, nullable=False),
)


def start_session(connection: Connection, session_id: str, lifetime: timedelta) -> bool:
    """False if that id has had its session."""
    connection.execute(sessions.delete().where(sessions.c.expires_at < now()))
    new = insert(connection, sessions).values(id=session_id, expires_at=now() + lifetime, ended=False)
    return connection.scalar(new.on_conflict_do_nothing().returning(sessions.c.id)) is not None


def is_live_session(connection: Connection, session_id: str) -> bool:
    live = select(sessions.c.id).filter_by(id=session_id, ended=False).where(sessions.c.expires_at > now())
    return connection.scalar(live) is not None


def end_session(connection: Connection, session_id: str) -> None:
    connection.execute(sessions.update().filter_by(id=session_id).values(ended=True))
