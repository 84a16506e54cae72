"""The jobs table: what is to be done, and whether it was, is a row here. Celery only wakes the workers."""

import json
import random
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import Any, Literal

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Engine,
    Index,
    Insert,
    Integer,
    Row,
    Table,
    Text,
    case,
    func,
    select,
    text,
)
from sqlalchemy.exc import IntegrityError

from knowledge.storage.columns import Moment, RowId, metadata, now, owner
from knowledge.storage.database import INSERTS
from knowledge.storage.repositories import repositories
from worker.config import DEFAULT_TIMING, Timing

_RUNNING = text("state = 'running'")

jobs = Table(
    "jobs",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("key", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("queue", Text, nullable=False),
    owner(primary_key=False, nullable=True),
    # A party's jobs start in order. Parties take turns, so that one repository's flood starves no other.
    Column("party", Text, nullable=False),
    # Jobs of one lane never run at the same time.
    Column("lane", Text, nullable=False),
    Column("payload", Text, nullable=False),
    # The key of the job that began the chain, usually a delivery's.
    Column("origin", Text, nullable=False),
    Column("state", Text, nullable=False),  # waiting, running, done or parked
    # Asked for once more, while it ran or was parked.
    Column("again", Boolean, nullable=False, default=False),
    Column("attempts", Integer, nullable=False, default=0),
    # Counts its claims and is never reset: only the holder of the latest may change the row.
    Column("run", Integer, nullable=False, server_default="0"),
    # When it may start; while it runs, when its lease ends; afterwards, when it ended.
    Column("due_at", Moment, nullable=False),
    Column("error", Text),
    Index(None, "state", "queue", "due_at"),
    Index(None, "lane", unique=True, sqlite_where=_RUNNING, postgresql_where=_RUNNING),
    sqlite_autoincrement=True,
)

Queue = Literal["live", "slow"]
QUEUES: tuple[Queue, ...] = ("live", "slow")
MAX_ATTEMPTS = 15
# A job that kills its worker takes others with it, so it is given up sooner.
ATTEMPTS_PER_CRASH = 4
# The party that stands in every other's line: no later job of any party overtakes one of its jobs.
EVERYONE = "everyone"

running_origin: ContextVar[str] = ContextVar("running_origin", default="")


@dataclass(frozen=True, slots=True)
class JobKind:
    name: str
    queue: Queue


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    key: str
    kind: str
    repository_id: int | None
    payload: Mapping[str, Any]
    attempts: int
    origin: str = ""
    run: int = 0


def enqueue(
    connection: Connection,
    kind: JobKind,
    name: object,
    payload: Mapping[str, Any] | None = None,
    *,
    repository_id: int | None = None,
    party: str | None = None,
    lane: str | None = None,
    delay: timedelta = timedelta(),
    again: bool = False,
) -> None:
    """
    Add a job, once per kind and name. With `again`, one that has already started runs once more.

    Asking again forgives no failure: a job that backs off keeps its time and its count, and a parked one
    stays parked, with one more attempt after the longest back-off.
    """
    key = f"{kind.name}:{name}"
    row = {
        "key": key,
        "kind": kind.name,
        "queue": kind.queue,
        "repository_id": repository_id,
        "party": party or _party_of(connection, repository_id),
        "lane": lane or key,
        "payload": json.dumps(payload or {}),
        "origin": running_origin.get() or key,
        "state": "waiting",
        "due_at": now() + delay,
    }
    connection.execute(_enqueueing(connection.dialect.name, again), row)


def repository_party(github_id: int) -> str:
    """The party of a repository's deliveries and jobs, named by the id that a delivery knows."""
    return f"github:{github_id}"


def has_ready(connection: Connection, queue: Queue, timing: Timing) -> bool:
    return connection.scalar(select(jobs.c.id).where(_ready(queue, timing)).limit(1)) is not None


def claim(
    engine: Engine,
    queue: Queue,
    timing: Timing = DEFAULT_TIMING,
    pick: Callable[[Sequence[str]], str] = random.choice,
) -> Job | None:
    """Take the longest-due job of a party picked at random, and count the attempt before it runs."""
    while True:
        try:
            with engine.begin() as connection:
                ready = _ready(queue, timing)
                parties = set(connection.scalars(select(jobs.c.party).where(ready).distinct()))
                if not parties:
                    return None
                party = pick(sorted(parties - {EVERYONE} or parties))
                oldest = connection.scalar(
                    select(jobs.c.id)
                    .where(ready, jobs.c.party.in_((party, EVERYONE)))
                    .order_by(jobs.c.due_at, jobs.c.id)
                    .limit(1)
                )
                row = connection.execute(
                    jobs.update()
                    .where(jobs.c.id == oldest, ready)
                    .values(
                        state="running",
                        again=False,
                        attempts=jobs.c.attempts + 1,
                        run=jobs.c.run + 1,
                        due_at=now() + timedelta(seconds=timing.lease),
                    )
                    .returning(jobs)
                ).first()
        except IntegrityError:
            continue  # another worker has just taken that lane
        if row:
            return _job(row)


def extend_lease(connection: Connection, job: Job, timing: Timing = DEFAULT_TIMING) -> bool:
    return _update(connection, job, due_at=now() + timedelta(seconds=timing.lease))


def finish(connection: Connection, job: Job) -> None:
    # The key stays, to recognise a repeat; the payload goes, because it may hold text that is later deleted.
    _update(
        connection,
        job,
        state=case((jobs.c.again, "waiting"), else_="done"),
        payload=case((jobs.c.again, jobs.c.payload), else_="{}"),
        attempts=0,
        due_at=now(),
        error=None,
    )


def postpone(connection: Connection, job: Job, delay: timedelta, reason: str | None = None) -> None:
    """Run it again later. With a reason it was held up, which neither counts nor clears a failure."""
    attempts = job.attempts - 1 if reason else 0
    _update(connection, job, state="waiting", attempts=attempts, due_at=now() + delay, error=reason)


def resume(connection: Connection, repository_id: int, reason: str) -> None:
    """What held up the repository's jobs for this reason is over. They start in the order of their making."""
    held = jobs.update().filter_by(repository_id=repository_id, state="waiting", error=reason)
    connection.execute(held.values(due_at=now(), error=None))


def fail(
    connection: Connection, job: Job, error: str, timing: Timing = DEFAULT_TIMING, *, crashed: bool = False
) -> None:
    """Count a failure: the job backs off, or is parked once it has used up its attempts."""
    _update(connection, job, **_failure(job, error, timing, crashed))


def recover_crashed(connection: Connection, timing: Timing = DEFAULT_TIMING) -> None:
    """Free the jobs whose worker has stopped renewing their lease. Every worker does this."""
    lapsed = jobs.c.due_at < now()
    running = select(jobs).where(jobs.c.state == "running", lapsed).order_by(jobs.c.id)
    for job in map(_job, connection.execute(running.with_for_update(skip_locked=True)).all()):
        failure = _failure(job, "The worker stopped while running this job.", timing, crashed=True)
        _update(connection, job, lapsed, **failure)


def is_unfinished(connection: Connection, kind: JobKind, name: object) -> bool:
    will_run = jobs.c.state.in_(("waiting", "running")) | jobs.c.again
    return bool(connection.scalar(select(will_run).where(jobs.c.key == f"{kind.name}:{name}")))


def last_ended(connection: Connection, kind: JobKind) -> dict[int | None, datetime | None]:
    """Per repository, when its job of this kind ended; None while it is unfinished."""
    query = select(jobs.c.repository_id, jobs.c.state, jobs.c.due_at).filter_by(kind=kind.name)
    rows = connection.execute(query)
    return {row.repository_id: row.due_at if row.state in ("done", "parked") else None for row in rows}


def troubled_jobs(connection: Connection, limit: int) -> Sequence[Row[Any]]:
    """The jobs with an error: the parked ones, then those that wait for another attempt."""
    query = select(jobs).where(jobs.c.state.in_(("parked", "waiting")), jobs.c.error.is_not(None))
    return connection.execute(query.order_by(jobs.c.state, jobs.c.id).limit(limit)).all()


def retry_parked(connection: Connection, key: str | None = None) -> int:
    """Give one parked job, or without a key each of them, a fresh start; returns how many."""
    parked = jobs.update().filter_by(state="parked", **({"key": key} if key else {}))
    return connection.execute(parked.values(state="waiting", attempts=0, due_at=now(), error=None)).rowcount


def ask_for_parked(connection: Connection, kind: JobKind) -> None:
    """As `enqueue` with `again` would, but leaving alone the jobs of this kind that are done."""
    connection.execute(jobs.update().filter_by(state="parked", kind=kind.name).values(again=True))


def count_by_state(connection: Connection) -> dict[tuple[str, str], tuple[int, datetime]]:
    """Per queue and state: how many jobs, and the earliest of their times."""
    query = select(jobs.c.queue, jobs.c.state, func.count(), func.min(jobs.c.due_at))
    rows = connection.execute(query.group_by(jobs.c.queue, jobs.c.state))
    return {(queue, state): (count, earliest) for queue, state, count, earliest in rows}


def drop_party(connection: Connection, party: str) -> None:
    connection.execute(jobs.delete().filter_by(party=party))


def prune(connection: Connection, state: Literal["done", "parked"], before: datetime) -> None:
    connection.execute(jobs.delete().where(jobs.c.state == state, jobs.c.due_at < before))


def _party_of(connection: Connection, repository_id: int | None) -> str:
    github_id = connection.scalar(select(repositories.c.github_id).filter_by(id=repository_id))
    return repository_party(github_id) if github_id else str(repository_id)


@cache  # building it takes as long as running it, on the webhook's path
def _enqueueing(dialect: str, again: bool) -> Insert:
    statement = INSERTS[dialect](jobs)
    if not again:
        return statement.on_conflict_do_nothing(index_elements=["key"])
    is_done = jobs.c.state == "done"
    is_hastened = (
        (jobs.c.state == "waiting") & jobs.c.error.is_(None) & (statement.excluded.due_at < jobs.c.due_at)
    )
    restart = {
        "payload": statement.excluded.payload,
        "origin": statement.excluded.origin,
        "party": statement.excluded.party,
        "again": (jobs.c.state == "running") | (jobs.c.state == "parked"),
        "state": case((is_done, "waiting"), else_=jobs.c.state),
        "due_at": case((is_done | is_hastened, statement.excluded.due_at), else_=jobs.c.due_at),
    }
    return statement.on_conflict_do_update(index_elements=["key"], set_=restart)


def _ready(queue: Queue, timing: Timing) -> ColumnElement[bool]:
    busy = jobs.alias()
    has_rested = jobs.c.due_at <= now() - timedelta(seconds=timing.longest_backoff)
    return (
        jobs.c.state.in_(("waiting", "parked"))
        & (jobs.c.queue == queue)
        & (jobs.c.due_at <= now())
        & ((jobs.c.state == "waiting") | (jobs.c.again & has_rested))
        & jobs.c.lane.not_in(select(busy.c.lane).where(busy.c.state == "running"))
    )


def _job(row: Row[Any]) -> Job:
    payload = json.loads(row.payload)
    return Job(row.id, row.key, row.kind, row.repository_id, payload, row.attempts, row.origin, row.run)


def _update(connection: Connection, job: Job, *conditions: ColumnElement[bool], **values: object) -> bool:
    """Does nothing, and returns False, once this run has been ended by someone else."""
    still_ours = (jobs.c.id == job.id) & (jobs.c.state == "running") & (jobs.c.run == job.run)
    return connection.execute(jobs.update().where(still_ours, *conditions).values(values)).rowcount > 0


def _failure(job: Job, error: str, timing: Timing, crashed: bool) -> dict[str, object]:
    attempts = job.attempts + (ATTEMPTS_PER_CRASH - 1 if crashed else 0)
    if attempts >= MAX_ATTEMPTS:
        return {"state": "parked", "attempts": attempts, "due_at": now(), "error": error}
    backoff = min(timing.first_backoff * 2 ** (attempts - 1), timing.longest_backoff)
    wait = timedelta(seconds=random.uniform(0, timing.crash_backoff) if crashed else backoff)
    return {"state": "waiting", "attempts": attempts, "due_at": now() + wait, "error": error}
