"""One run of a job: holding its lease, and ending it from outside, although no thread can be killed."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import timedelta

from sqlalchemy import Connection, Engine, event
from sqlalchemy.exc import SQLAlchemyError

from knowledge.storage import jobs
from knowledge.storage.jobs import Job, Queue

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Timing:
    """In seconds."""

    lease: float = jobs.LEASE.total_seconds()
    # A job that runs longer is taken for hung, which counts as a crash.
    longest_run: Mapping[Queue, float] = field(default_factory=lambda: {"live": 600, "slow": 7200})
    sweep: float = 2
    schedule: float = 60
    shutdown: float = 20


class RunEndedError(Exception):
    """The job hung or lost its lease, and may be another run's by now."""


class StoppingError(Exception):
    """The worker is shutting down, and will not wait for this job."""


@dataclass(slots=True)
class Run:
    engine: Engine
    job: Job
    queue: Queue
    timing: Timing
    stopping: threading.Event = field(default_factory=threading.Event)
    on_hang: Callable[[], None] = lambda: None
    is_ended: bool = False

    @contextmanager
    def leased(self) -> Iterator[None]:
        returned = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(returned,), name="lease", daemon=True)
        watcher.start()
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)
            returned.set()

    def _watch(self, returned: threading.Event) -> None:
        longest, lease = self.timing.longest_run[self.queue], timedelta(seconds=self.timing.lease)
        deadline = time.monotonic() + longest
        while not returned.wait(min(self.timing.lease / 4, deadline - time.monotonic())):
            if time.monotonic() >= deadline:
                self._give_up(f"The job was still running after {longest:g} seconds.")
                return
            with suppress(SQLAlchemyError), self.engine.begin() as connection:
                self.is_ended = not jobs.extend_lease(connection, self.job, lease)

    def _give_up(self, reason: str) -> None:
        log.error("%s is given up: %s", self.job.key, reason)
        self.is_ended = True
        self.on_hang()
        # If this fails, the lease lapses, which comes to the same.
        with suppress(SQLAlchemyError), self.engine.begin() as connection:
            jobs.fail(connection, self.job, reason, crashed=True)


_current: ContextVar[Run | None] = ContextVar("run", default=None)


def check_still_wanted() -> None:
    """For work that takes longer than a shutdown waits: raises when it should be left unfinished."""
    _check_not_ended()
    if (run := _current.get()) and run.stopping.is_set():
        raise StoppingError("The worker was shut down while running this job.")


def _check_not_ended() -> None:
    if (run := _current.get()) and run.is_ended:
        raise RunEndedError(run.job.key)


@event.listens_for(Engine, "commit")
def _fence(connection: Connection) -> None:
    """An ended run stores nothing. Nor does it write to GitHub, since each write is counted first."""
    try:
        _check_not_ended()
    except RunEndedError:
        connection.invalidate()  # SQLAlchemy takes a refused commit for rolled back
        raise
