"""gunicorn around the app. Without Redis, the worker runs in the same process."""

import os
import signal
from typing import TYPE_CHECKING, Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from worker.config import Config
from worker.context import Context

if TYPE_CHECKING:
    from worker.service import Worker

THREADS = 8
# Longer than the worker waits for its jobs at a shutdown.
GRACEFUL_SECONDS = 25


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, config: Config, address: str, announcement: str) -> None:
        self._config, self._address, self._announcement = config, address, announcement
        self._worker: Worker | None = None
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": self._address,
            "worker_class": "gthread",
            "threads": THREADS,
            # The in-memory broker reaches no other process.
            "workers": self._config.web_processes if self._config.redis_url else 1,
            "timeout": 120,
            "graceful_timeout": GRACEFUL_SECONDS,
            "loglevel": "warning",
            "control_socket_disable": True,
            "when_ready": lambda _: print(self._announcement, flush=True),
            # Started in the master, Celery would never see a task.
            "post_worker_init": lambda process: self._after_start(process),
            "worker_exit": lambda _, __: self._stop_embedded_worker(),
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        from bot.web.app import create_app

        self._context = Context(self._config)
        return create_app(self._context, lambda: not self._worker or self._worker.is_alive())

    def _after_start(self, process: Any) -> None:
        # Ctrl-C brings both signals, and gunicorn's exit at the second would cut our shutdown short.
        for number in (signal.SIGINT, signal.SIGQUIT):
            signal.signal(number, process.handle_exit)
        if self._config.redis_url:
            return
        from worker.service import Worker

        self._worker = Worker(self._context)
        self._worker.start()

    def _stop_embedded_worker(self) -> None:
        if self._worker and not self._worker.stop():
            os._exit(0)  # Python cannot shut down safely under a thread at work
