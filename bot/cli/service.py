"""The long-running commands: `serve`, `worker` and `beat`."""

import logging
import os
import signal
import socket
import threading
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.terminal import CommandError

if TYPE_CHECKING:
    from worker.context import Context
    from worker.service import Part

log = logging.getLogger(__name__)


class QueueName(StrEnum):
    live = "live"
    slow = "slow"


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 opens it to the network.")] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default PORT, or 8000.")] = None,
) -> None:
    """Run the webhook and the pages; without REDIS_URL, the worker too."""
    from bot.web.server import Server
    from bot.web.tickets import sign_in_link

    config = _start().config
    port = port or config.port
    _check_address(host, port)
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    url = f"http://127.0.0.1:{port}" if host in ("0.0.0.0", "::") else f"http://{address}"
    Server(config, address, f"knownfix is at {url}. Sign in: {sign_in_link(config, url)}").run()


def worker(
    queue: Annotated[list[QueueName] | None, typer.Option(help="Work on this queue only.")] = None,
) -> None:
    """Run jobs, retries and periodic work, beside `serve` on REDIS_URL."""
    from knowledge.storage.jobs import QUEUES
    from worker.service import Worker

    _run_until_signal(Worker(_start_on_redis(), [name for name in QUEUES if not queue or name in queue]))


def beat() -> None:
    """Run Celery's beat on REDIS_URL, a second clock for periodic work. Workers do without it."""
    from worker.service import Beat

    _run_until_signal(Beat(_start_on_redis().config))


def _start() -> "Context":
    from sqlalchemy.exc import OperationalError

    from worker.context import Context
    from worker.logs import configure_logging

    configure_logging()
    context = Context()
    try:
        context.engine.dispose()  # migrated now, and no connection is carried across a fork
    except OperationalError as error:
        log.error("The database is out of reach; deliveries get 503 until it is back: %s", error.orig)
    return context


def _start_on_redis() -> "Context":
    context = _start()
    if not context.config.redis_url:
        raise CommandError("set REDIS_URL; without it, `knownfix serve` runs the worker itself")
    return context


def _check_address(host: str, port: int) -> None:
    """gunicorn would try for five seconds, and then say less."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise CommandError(f"cannot listen on {host}, port {port}: {error.strerror}") from error


def _run_until_signal(part: "Part") -> None:
    told_to_stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: told_to_stop.set())
    part.start()
    log.info("%s started.", type(part).__name__)
    while not told_to_stop.wait(1) and part.is_alive():
        pass
    status = 0 if told_to_stop.is_set() else 1
    if status:
        log.critical("%s is stuck, and exits to be restarted; the log above says why.", type(part).__name__)
    if not part.stop():
        os._exit(status)  # Python cannot shut down safely under a thread at work
    raise typer.Exit(status)
