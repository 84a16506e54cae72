"""The threads that run jobs. They look at the database unprompted; a ring only makes them look sooner."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from queue import Full
from queue import Queue as Rings

from sqlalchemy.exc import SQLAlchemyError

from worker.config import Timing
from worker.context import Context
from worker.queue import jobs
from worker.queue.jobs import Queue
from worker.queue.running import Handlers, Run, run_job
from worker.queue.schedule import catch_up, queue_periodic_jobs

log = logging.getLogger(__name__)

# Each queue has its own threads, so that a new issue never waits behind an import or a training run.
THREADS: dict[Queue, int] = {"live": 4, "slow": 2}
# So many at once share a cause, such as a lock that one of them holds, and only a restart frees it.
MAX_HUNG_THREADS = 4


class Pool:
    def __init__(self, context: Context, queues: Sequence[Queue], timing: Timing, handlers: Handlers) -> None:
        self._context, self._timing, self._handlers = context, timing, handlers
        self._rings: dict[Queue, Rings[None]] = {queue: Rings(THREADS[queue]) for queue in queues}
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []
        self._hung: list[threading.Thread] = []

    def start(self) -> None:
        with _logging_errors():
            catch_up(self._context)
        for queue in self._rings:
            for _ in range(THREADS[queue]):
                self._add_thread(queue)
        self._start("sweep", partial(self._repeat, self._sweep, self._timing.sweep))
        periodic = partial(queue_periodic_jobs, self._context)
        self._start("schedule", partial(self._repeat, periodic, self._timing.schedule))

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
        deadline = time.monotonic() + self._timing.shutdown
        self._stopping.set()
        for queue in self._rings:
            self.ring(queue, THREADS[queue])
        for thread in self._threads:
            if thread not in self._hung:
                thread.join(deadline - time.monotonic())
        return not any(thread.is_alive() for thread in self._threads)

    def _start(self, name: str, target: Callable[[], None]) -> None:
        thread = threading.Thread(target=target, name=name, daemon=True)
        thread.start()
        self._threads.append(thread)

    def _add_thread(self, queue: Queue) -> None:
        self._start(queue, partial(self._work, queue))

    def _work(self, queue: Queue) -> None:
        thread = threading.current_thread()

        def replace_thread() -> None:
            self._hung.append(thread)
            self._add_thread(queue)

        while not self._stopping.is_set() and thread not in self._hung:
            job = None
            with _logging_errors():
                engine = self._context.engine
                if job := jobs.claim(engine, queue, self._timing):
                    run = Run(engine, job, queue, self._timing, self._stopping, replace_thread)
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
            jobs.recover_crashed(connection, self._timing)
            ready = [queue for queue in self._rings if jobs.has_ready(connection, queue, self._timing)]
        for queue in ready:
            self.ring(queue, THREADS[queue])


@contextmanager
def _logging_errors() -> Iterator[None]:
    try:
        yield
    except SQLAlchemyError as error:
        log.error("The database is out of reach: %s", error)
    except Exception:
        log.exception("The worker's %s thread failed, and goes on.", threading.current_thread().name)
