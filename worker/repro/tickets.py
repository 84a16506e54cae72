"""A reproducer as the bot keeps it: its order, how far it has come, and what a way to a runner must do."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, Protocol

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from sqlalchemy import Column, Connection, Table, Text, func, select

from classifier.facts import Language
from knowledge.settings import ReproSettings
from knowledge.storage.columns import Moment, metadata, now, owner
from worker.repro.messages import MAX_PROGRESS_BYTES, Order, Progress

reproductions = Table(
    "reproductions",
    metadata,
    owner(),
    Column("key", Text, primary_key=True),
    Column("stage", Text, nullable=False),
    Column("asked_at", Moment, nullable=False),
    Column("started_at", Moment),
)

# One that is dropped never ran, and uses no quota.
Stage = Literal["new", "queued", "running", "ended", "dropped"]


class Ticket(BaseModel):
    """An order with the command that asked for it: the payload of the job that tracks it."""

    model_config = ConfigDict(frozen=True)

    key: str  # the command's
    number: int
    comment_id: int
    commanded_at: datetime | None
    script_is_given: bool  # with the command, and not the report's
    settings: ReproSettings
    order: Order
    language: Language = "en"  # the report's
    # Names the order out there; whoever has not seen the order cannot guess it.
    token: str = Field(default_factory=lambda: secrets.token_hex(16))

    @property
    def slot(self) -> str:
        return f"repro-{self.key.removeprefix('command:').replace(':', '-')}"

    def status_key(self, step: str) -> str:
        return f"{self.key}:status:{step}"


class FailedError(Exception):
    """No result will come. Its message, safe Markdown, says why."""


class OutOfReachError(Exception):
    """No news for now."""


class Transport(Protocol):
    """A way to hand an order to a runner and hear back: Redis or GitHub Actions."""

    longest_pause: timedelta  # between two looks

    def send(self) -> None:
        """Called after each look, until a runner has taken the order."""

    def poll(self, waited: timedelta) -> Progress | None:
        """None while nobody has taken the order."""

    def withdraw(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Reproduction:
    repository_id: int
    key: str
    stage: Stage
    asked_at: datetime
    started_at: datetime | None


def read_progress(data: bytes) -> Progress:
    if len(data) <= MAX_PROGRESS_BYTES:
        with suppress(ValidationError):
            return Progress.model_validate_json(data)
    raise FailedError("The runner's result cannot be read. Does it run the same version of knownfix?")


def add_reproduction(connection: Connection, repository_id: int, key: str) -> None:
    row = {"repository_id": repository_id, "key": key, "stage": "new", "asked_at": now()}
    connection.execute(reproductions.insert(), row)


def load_reproduction(connection: Connection, repository_id: int, key: str) -> Reproduction | None:
    row = connection.execute(select(reproductions).filter_by(repository_id=repository_id, key=key)).first()
    return Reproduction(*row) if row else None


def set_stage(connection: Connection, reproduction: Reproduction, stage: Stage) -> None:
    started_at = reproduction.started_at or (now() if stage == "running" else None)
    row = reproductions.update().filter_by(repository_id=reproduction.repository_id, key=reproduction.key)
    connection.execute(row.values(stage=stage, started_at=started_at))


def count_reproductions(
    connection: Connection, stages: tuple[Stage, ...], since: datetime, **equal: object
) -> int:
    query = select(func.count()).select_from(reproductions).filter_by(**equal)
    recent = query.where(reproductions.c.stage.in_(stages), reproductions.c.asked_at >= since)
    return connection.execute(recent).scalar_one()


def prune_reproductions(connection: Connection, before: datetime) -> None:
    connection.execute(reproductions.delete().where(reproductions.c.asked_at < before))
