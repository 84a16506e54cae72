"""The worker and Celery's beat, as threads of whichever process starts them."""

import logging
import threading
from collections.abc import Sequence
from typing import Any

from celery.beat import EmbeddedService
from celery.worker import state

from knowledge.storage.jobs import QUEUES, Queue
from worker.broker import SCHEDULE, WORK, celery_queue, make_celery
from worker.config import Config
from worker.context import Context
from worker.runs import Timing
from worker.schedule import queue_periodic_jobs
from worker.slots import Slots

log = logging.getLogger(__name__)

# Celery looks at `should_stop` every two seconds, unless a dead broker holds it up.
CONSUMER_SECONDS = 3


class Worker:
    """Slots that run the jobs, and a Celery consumer that passes the broker's rings on to them."""

    def __init__(
        self, context: Context, queues: Sequence[Queue] = QUEUES, timing: Timing | None = None
    ) -> None:
        self._context = context
        self._queues = queues
        self._slots = Slots(context, queues, timing or Timing())
        self._app = make_celery(context.config)
        for name, task in ((WORK, self._slots.ring), (SCHEDULE, self._schedule)):
            self._app.task(name=name, shared=False, lazy=False)(task)
        self._consumer = threading.Thread(target=self._consume, name="celery", daemon=True)

    def start(self) -> None:
        self._app.set_default()  # a pool's threads look their tasks up there
        self._slots.start()
        self._consumer.start()
        threading.Thread(target=self._warm_up, name="warm-up", daemon=True).start()

    def is_alive(self) -> bool:
        return self._consumer.is_alive() and self._slots.is_alive()

    def stop(self) -> bool:
        """False if a thread is still at work, so that the process must not wait for it."""
        state.should_stop = 0  # type: ignore[assignment]  # an exit status
        is_idle = self._slots.stop()
        self._consumer.join(CONSUMER_SECONDS)
        return is_idle and not self._consumer.is_alive()

    def _consume(self) -> None:
        self._app.WorkController(
            pool_cls="threads",
            concurrency=2,
            queues=[celery_queue(queue) for queue in self._queues],
            use_eventloop=False,
            without_mingle=True,
            without_gossip=True,
            without_heartbeat=True,
        ).start()

    def _warm_up(self) -> None:
        """The first issue should not wait for the model."""
        try:
            if self._context.credentials:
                self._context.embedder.embed(["ready"])
        except Exception:
            log.exception("THE WORKER IS NOT READY; issues are kept until it is. Run `knownfix doctor`.")

    def _schedule(self) -> None:
        queue_periodic_jobs(self._context)


class Beat:
    """A second clock for periodic work; each worker has its own."""

    def __init__(self, config: Config) -> None:
        self._service: Any = EmbeddedService(
            make_celery(config), thread=True, max_interval=1, scheduler_cls="celery.beat:Scheduler"
        )

    def start(self) -> None:
        self._service.start()

    def is_alive(self) -> bool:
        return bool(self._service.is_alive())

    def stop(self) -> bool:
        self._service.service.stop()
        return True


Part = Worker | Beat
