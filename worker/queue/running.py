"""Running jobs: a pool of threads, each job's lease, and what each kind of failure means."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from queue import Full
from queue import Queue as Rings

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
from worker.queue.schedule import catch_up, queue_periodic_jobs

log = logging.getLogger(__name__)

MAX_ERROR_CHARACTERS = 1000
# The catch-up after a suspension would not find these again. It resumes them before it reads anything.
OUTLAST_SUSPENSION = frozenset({COMMAND.name, RETRACT.name})
# A handler returns None when it is done, or when to run it again. It may be run twice.
Handlers = Mapping[str, Callable[[Context, Job], timedelta | None]]

# Each queue has its own threads, so that a new issue never waits behind an import or a training run.
THREADS: dict[Queue, int] = {"live": 4, "slow": 2}
# So many at once share a cause, such as a lock that one of them holds, and only a restart frees it.
MAX_HUNG_THREADS = 4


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
        threading.Thread(target=self._watch, args=(returned,), name="lease", daemon=True).start()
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


class Pool:
    """The threads that run jobs. They poll the database; a ring only makes them look sooner."""

    def __init__(self, context: Context, queues: Sequence[Queue], timing: Timing, handlers: Handlers) -> None:
        self._context, self.timing, self._handlers = context, timing, handlers
        self._rings: dict[Queue, Rings[None]] = {queue: Rings(THREADS[queue]) for queue in queues}
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []
        self._hung: list[threading.Thread] = []

    def start(self) -> None:
        with _logging_errors():
            catch_up(self._context)
        for queue in self._rings:
            for _ in range(THREADS[queue]):
                self._start(queue, self._work, queue)
        self._start("sweep", self._repeat, self._sweep, self.timing.sweep)
        periodic = partial(queue_periodic_jobs, self._context)
        self._start("schedule", self._repeat, periodic, self.timing.schedule)

    def ring(self, queue: Queue, threads: int = 1) -> None:
        with suppress(Full):  # every thread has a ring to answer already
            for _ in range(threads):
                self._rings[queue].put_nowait(None)

    def is_alive(self) -> bool:
        working = [thread for thread in self._threads if thread not in self._hung]
        still_hung = sum(thread.is_alive() for thread in self._hung)
        return all(thread.is_alive() for thread in working) and still_hung < MAX_HUNG_THREADS

    def stop(self) -> bool:
        """Let running jobs finish. False if one still runs; it is taken up again when its lease ends."""
        deadline = time.monotonic() + self.timing.shutdown
        self._stopping.set()
        for queue in self._rings:
            self.ring(queue, THREADS[queue])
        for thread in self._threads:
            if thread not in self._hung:
                thread.join(deadline - time.monotonic())
        return not any(thread.is_alive() for thread in self._threads)

    def _start(self, name: str, target: Callable[..., None], *args: object) -> None:
        thread = threading.Thread(target=target, args=args, name=name, daemon=True)
        thread.start()
        self._threads.append(thread)

    def _work(self, queue: Queue) -> None:
        thread = threading.current_thread()

        def replace_thread() -> None:
            self._hung.append(thread)
            self._start(queue, self._work, queue)

        while not self._stopping.is_set() and thread not in self._hung:
            job = None
            with _logging_errors():
                engine = self._context.engine
                if job := jobs.claim(engine, queue, self.timing):
                    run = Run(engine, job, queue, self.timing, self._stopping, replace_thread)
                    run_job(self._context, run, self._handlers)
            if not job:
                self._rings[queue].get()

    def _repeat(self, chore: Callable[[], None], seconds: float) -> None:
        while not self._stopping.is_set():
            with _logging_errors():
                chore()
            self._stopping.wait(seconds)

    def _sweep(self) -> None:
        """Rings for retries that have come due, and for whatever a lost message or a crash left behind."""
        with self._context.engine.begin() as connection:
            jobs.recover_crashed(connection, self.timing)
            ready = [queue for queue in self._rings if jobs.has_ready(connection, queue, self.timing)]
        for queue in ready:
            self.ring(queue, THREADS[queue])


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
    may_wait = job.kind in OUTLAST_SUSPENSION
    if may_wait and context.read(installation_state, repository.installation_id or 0) == "suspended":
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
        context.write(jobs.fail, job, _storable(f"{type(error).__name__}: {error}"), timing)
        return
    if delay is None:
        context.write(jobs.finish, job)
    else:
        context.write(jobs.postpone, job, delay, reason)


def _storable(error: str) -> str:
    return mask_secrets(error)[:MAX_ERROR_CHARACTERS].encode(errors="replace").decode().replace("\0", "")


@contextmanager
def _logging_errors() -> Iterator[None]:
    try:
        yield
    except SQLAlchemyError as error:
        log.error("The database is out of reach: %s", error)
    except Exception:
        log.exception("The worker's %s thread failed, and goes on.", threading.current_thread().name)
