"""Running one job: holding its lease, ending it from outside, and deciding what a failure means."""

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

from classifier.text.secrets import mask_secrets
from knowledge.search.embedder import EmbedderError
from worker.config import ConfigError, Timing
from worker.context import Context
from worker.github.api import GitHubError, RateLimitedError
from worker.github.app_state import SUSPENDED, installation_state
from worker.queue import jobs
from worker.queue.jobs import Job, Queue
from worker.queue.kinds import COMMAND, RETRACT

log = logging.getLogger(__name__)

MAX_ERROR_CHARACTERS = 1000
# The catch-up after a suspension would not find these again. It resumes them before it reads anything.
OUTLAST_SUSPENSION = frozenset({COMMAND.name, RETRACT.name})
# A handler returns None when it is done, or when to run it again. It may be run twice.
Handlers = Mapping[str, Callable[[Context, Job], timedelta | None]]


class RunEndedError(Exception):
    """The job hung or lost its lease, and may be another run's by now."""


class StoppingError(Exception):
    """The worker is shutting down, and will not wait for this job."""


@dataclass(slots=True)
class Run:
    """One attempt at a job. No thread can be killed, so one that hangs or loses its lease is marked ended."""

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
        longest = self.timing.longest_live_run if self.queue == "live" else self.timing.longest_slow_run
        deadline = time.monotonic() + longest
        while not returned.wait(min(self.timing.lease / 4, deadline - time.monotonic())):
            if time.monotonic() >= deadline:
                self._give_up(f"The job was still running after {longest:g} seconds.")
                return
            with suppress(SQLAlchemyError), self.engine.begin() as connection:
                self.is_ended = not jobs.extend_lease(connection, self.job, self.timing)

    def _give_up(self, reason: str) -> None:
        log.error("%s is given up: %s", self.job.key, reason)
        self.is_ended = True
        self.on_hang()
        # If this fails, the lease lapses, which comes to the same.
        with suppress(SQLAlchemyError), self.engine.begin() as connection:
            jobs.fail(connection, self.job, reason, self.timing, crashed=True)


class _SuspendedError(Exception):
    """The job waits until its installation is unsuspended."""


_current: ContextVar[Run | None] = ContextVar("run", default=None)


def check_still_wanted() -> None:
    """For work that takes longer than a shutdown waits: raises when it should be left unfinished."""
    _check_not_ended()
    if (run := _current.get()) and run.stopping.is_set():
        raise StoppingError("The worker was shut down while running this job.")


def run_job(context: Context, run: Run, handlers: Handlers) -> None:
    """Run a claimed job under its lease, and store how it ended."""
    origin = jobs.running_origin.set(run.job.origin)
    try:
        with run.leased():
            _run(context, run.job, run.timing, handlers)
    except RunEndedError:
        log.warning("%s came back after it had been given up; its work is dropped.", run.job.key)
    finally:
        jobs.running_origin.reset(origin)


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


def _is_wanted(context: Context, job: Job) -> bool:
    if job.repository_id is None or (repository := context.repository(job.repository_id)).active:
        return True
    if job.kind in OUTLAST_SUSPENSION:
        with context.engine.connect() as connection:
            if installation_state(connection, repository.installation_id or 0) == "suspended":
                raise _SuspendedError
    return False


def _run(context: Context, job: Job, timing: Timing, handlers: Handlers) -> None:
    delay: timedelta | None
    reason = None
    try:
        delay = handlers[job.kind](context, job) if _is_wanted(context, job) else None
    except RunEndedError:
        raise
    except _SuspendedError:
        delay, reason = timedelta(seconds=timing.suspended_retry), SUSPENDED
    except StoppingError as error:
        delay, reason = timedelta(), str(error)
    except RateLimitedError as limit:
        log.info("%s: %s", job.key, limit)
        delay, reason = limit.wait, str(limit)
    except (EmbedderError, ConfigError) as error:
        # No fault of the job's, so it waits for as long as the operator needs.
        log.critical("%s waits: %s. Run `knownfix doctor`.", job.key, error)
        delay, reason = timedelta(seconds=timing.operator_retry), _storable(str(error))
    except Exception as error:
        is_a_bug = not isinstance(error, GitHubError)
        log.error("%s failed, attempt %d: %s", job.key, job.attempts, error, exc_info=is_a_bug)
        with context.engine.begin() as connection:
            jobs.fail(connection, job, _storable(f"{type(error).__name__}: {error}"), timing)
        return
    with context.engine.begin() as connection:
        if delay is None:
            jobs.finish(connection, job)
        else:
            jobs.postpone(connection, job, delay, reason)


def _storable(error: str) -> str:
    return mask_secrets(error)[:MAX_ERROR_CHARACTERS].encode(errors="replace").decode().replace("\0", "")
