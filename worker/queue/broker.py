"""The Celery app, and the doorbell. A message says only "look at this queue", so losing one loses nothing."""

import logging
import ssl
import threading
import time

from celery import Celery

from worker.config import Config
from worker.queue.jobs import Queue

log = logging.getLogger(__name__)

WORK, SCHEDULE = "knownfix.work", "knownfix.schedule"
# Rings closer together than this are one ring.
QUIET_SECONDS = 0.05


def celery_queue(queue: Queue) -> str:
    return f"knownfix.{queue}"


def make_celery(config: Config) -> Celery:
    app, period = Celery("knownfix", set_as_current=False), config.timing.schedule
    app.conf.update(
        task_default_queue=celery_queue("live"),
        task_ignore_result=True,
        task_publish_retry=False,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_prefetch_multiplier=0,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        beat_schedule={SCHEDULE: {"task": SCHEDULE, "schedule": period, "options": {"expires": period}}},
    )
    if config.redis_url:
        timeouts = {"socket_timeout": 10, "socket_connect_timeout": 5}
        app.conf.update(broker_url=config.redis_url.get_secret_value(), broker_transport_options=timeouts)
        if app.conf.broker_url.startswith("rediss:"):
            # Celery's default accepts any certificate. Options in the URL outrank this.
            app.conf.update(broker_use_ssl={"ssl_cert_reqs": ssl.CERT_REQUIRED})
    else:
        app.conf.update(broker_url="memory://localhost", broker_transport_options={"polling_interval": 0.03})
    return app


class Doorbell:
    """Rings from a thread of its own, so that a slow or dead broker never holds up the webhook."""

    def __init__(self, config: Config) -> None:
        self._app = make_celery(config)
        self._pressed = threading.Event()
        threading.Thread(target=self._ring_when_pressed, name="doorbell", daemon=True).start()

    def press(self) -> None:
        self._pressed.set()

    def _ring_when_pressed(self) -> None:
        while self._pressed.wait():
            self._pressed.clear()
            try:
                self._app.send_task(WORK, ("live",), queue=celery_queue("live"), expires=60)
            except Exception as error:
                log.warning(
                    "The broker is out of reach; workers find the work at their next sweep: %s", error
                )
            time.sleep(QUIET_SECONDS)
