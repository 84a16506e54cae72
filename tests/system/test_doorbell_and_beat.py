"""The broker's messages reach a worker that would not look by itself for an hour."""

import subprocess
import sys

import pytest

from tests.support.deployment import ROOT, Deployment
from tests.support.programs import wait_for
from worker import service
from worker.config import Config, Timing
from worker.context import Context
from worker.queue import broker, jobs, kinds


def ring_and_beat():
    context, scheduled = Context(Config(timing=Timing(sweep=3600, schedule=3600))), []
    service.queue_periodic_jobs = scheduled.append
    parts = [service.Beat(Config(timing=Timing(schedule=0.2))), service.Worker(context)]
    for part in parts:
        part.start()
    wait_for(lambda: scheduled)

    def is_done():
        with context.engine.connect() as connection:
            return not jobs.is_unfinished(connection, kinds.DELIVERY, "a")

    with context.engine.begin() as connection:
        jobs.enqueue(connection, kinds.DELIVERY, "a", {"name": "ping"})
    broker.Doorbell(context.config).press()
    wait_for(is_done)
    assert all(part.is_alive() for part in parts)


@pytest.mark.parametrize("on_redis", [False, True])
def test_the_doorbell_and_beat_are_heard(tmp_path, request, on_redis):
    settings = {"REDIS_URL": request.getfixturevalue("redis_server").url} if on_redis else {}
    # In a process of its own, because Celery keeps its state in modules.
    script = f"from {__name__} import ring_and_beat; ring_and_beat()"
    environment = Deployment(tmp_path, settings).environment
    subprocess.run([sys.executable, "-c", script], env=environment, cwd=ROOT, check=True)
