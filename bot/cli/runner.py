"""`knownfix runner`"""

import logging
import os
import signal
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.terminal import CommandError

if TYPE_CHECKING:
    from worker.repro.config import RunnerConfig

log = logging.getLogger(__name__)

THE_BOTS_OWN = ("GITHUB_PRIVATE_KEY", "GITHUB_WEBHOOK_SECRET", "DATABASE_URL")


def runner(
    once: Annotated[
        Path | None,
        typer.Option(
            metavar="RESULT", help="For a workflow: run the job in KNOWNFIX_JOB, and write this file."
        ),
    ] = None,
) -> None:
    """Run reproducers on this host, one at a time on each GPU."""
    from worker.logs import configure_logging
    from worker.repro.config import load_runner_config

    configure_logging()
    if once:
        _run_once(load_runner_config(), once)
    else:
        _serve(load_runner_config())


def _serve(config: "RunnerConfig") -> None:
    from redis import RedisError

    from worker.repro.gpus import find_gpus
    from worker.repro.runner import Runner
    from worker.repro.sandbox import sandbox_problem

    if not config.redis_url:
        raise CommandError("set REDIS_URL: a runner takes its jobs from Redis")
    if not config.packages:
        raise CommandError("set KNOWNFIX_RUNNER_PACKAGES to what may be installed, such as `torch numpy`")
    if problem := sandbox_problem(config):
        raise CommandError(problem)
    for name in THE_BOTS_OWN:
        if os.environ.pop(name, None):
            log.warning("A runner needs no %s; keep it off this host.", name)
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    gpus = find_gpus()
    try:
        service = Runner(config, config.redis_url.get_secret_value(), gpus)
        devices = ", ".join(gpu.name for gpu in gpus) or "the CPU"
        log.info(
            "The runner %s is on %s, for the queues %s", service.name, devices, ", ".join(service.queues)
        )
        if not service.serve(stopping):
            raise CommandError("a worker has stopped; the log above says why")
    except (RedisError, ValueError) as error:
        raise CommandError(f"REDIS_URL cannot be used: {error}") from error


def _run_once(config: "RunnerConfig", result: Path) -> None:
    """Prints nothing of the script's: Actions would obey a line that looks like one of its commands."""
    from pydantic import ValidationError

    from worker.repro.executor import execute
    from worker.repro.gpus import find_gpus
    from worker.repro.messages import Order
    from worker.repro.runner import UNREADABLE_ORDER

    if "KNOWNFIX_JOB" not in os.environ:
        raise CommandError("--once takes its job from KNOWNFIX_JOB, which is not set")
    try:
        order = Order.model_validate_json(os.environ["KNOWNFIX_JOB"])
    except ValidationError:
        progress = UNREADABLE_ORDER
    else:
        gpu = next((gpu for gpu in find_gpus() if order.gpu in gpu.kinds), None)
        *_, progress = execute(order, config, gpu)
    result.write_text(progress.model_dump_json(), encoding="utf-8")
