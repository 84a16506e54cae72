"""A worker's threads, with no broker at all."""

import threading
from datetime import timedelta

import pytest
from sqlalchemy import select

from knowledge.storage.columns import now
from tests.support.programs import wait_for
from tests.support.reports import ANSWERED
from worker.analysis import request_report
from worker.config import Config, Timing
from worker.context import Context
from worker.github.api import RateLimitedError
from worker.github.app_state import load_app_setting, save_app_setting
from worker.queue import jobs, kinds
from worker.queue.jobs import JobKind
from worker.queue.running import MAX_HUNG_THREADS, THREADS, Pool, Run, run_job
from worker.queue.schedule import queue_periodic_jobs
from worker.service import HANDLERS

KIND = JobKind("test", "slow")
IMPATIENT = 0.2


@pytest.fixture
def context(any_engine):
    url = any_engine.url.render_as_string(hide_password=False)
    context = Context(Config(DATABASE_URL=url, GITHUB_APP_ID=None))
    yield context
    context.engine.dispose()


@pytest.fixture
def released():
    return threading.Event()


@pytest.fixture
def start(released):
    started = []

    def start(context, queues=("slow",), **timing):
        pool = Pool(context, queues, Timing(sweep=0.05, schedule=0.05, **timing), HANDLERS)
        started.append(pool)
        pool.start()
        return pool

    yield start
    released.set()
    for pool in started:
        wait_for(pool.stop)


@pytest.fixture
def handle(monkeypatch):
    return lambda handler: monkeypatch.setitem(HANDLERS, KIND.name, handler)


def add(context, *names):
    with context.engine.begin() as connection:
        for name in names:
            jobs.enqueue(connection, KIND, name)


def rows(context, *conditions):
    with context.engine.connect() as connection:
        return connection.execute(select(jobs.jobs).where(*conditions)).all()


def change(context, *conditions, **values):
    with context.engine.begin() as connection:
        connection.execute(jobs.jobs.update().where(*conditions).values(values))


def store(context):
    with context.engine.begin() as connection:
        save_app_setting(connection, "stored", "yes")


def stored(context):
    with context.engine.connect() as connection:
        return load_app_setting(connection, "stored")


def test_a_worker_that_starts_catches_up_at_once(service, github, project, answered, start):
    github.advance()
    answered.comment("/knownfix wrong")
    start(service.context, jobs.QUEUES)
    wait_for(lambda: not answered.bot_comments)


def test_a_slow_or_limited_job_holds_up_none_of_its_party(context, start, handle, released):
    def run(context, job):
        if job.key == "test:limited":
            raise RateLimitedError(timedelta(hours=1))
        if job.key == "test:slow":
            released.wait()

    handle(run)
    add(context, "limited", "slow", "last")
    start(context)
    wait_for(lambda: rows(context, jobs.jobs.c.key == "test:last", jobs.jobs.c.state == "done"))
    assert rows(context, jobs.jobs.c.key == "test:slow")[0].state != "done"


def test_an_issue_is_answered_and_periodic_work_queued_unprompted(service, project, start):
    start(service.context, ["live"])
    wait_for(lambda: rows(service.context, jobs.jobs.c.kind == kinds.PRUNE.name))
    opened = project.open_issue(*ANSWERED)
    service.deliver(opened)
    wait_for(lambda: opened.issue.bot_comments)


def test_a_crashed_workers_job_is_taken_up_unprompted(context, start, handle):
    handle(lambda context, job: store(context))
    add(context, "a")
    jobs.claim(context.engine, "slow", Timing(lease=1e-6))
    start(context)
    wait_for(lambda: rows(context, jobs.jobs.c.state != "running"))
    change(context, jobs.jobs.c.state == "waiting", due_at=now())
    wait_for(lambda: stored(context))


def test_a_long_job_keeps_its_lease(context, handle, released):
    handle(lambda *_: released.wait() and None)
    add(context, "a")
    run = Run(
        context.engine, jobs.claim(context.engine, "slow", Timing(lease=1e-6)), "slow", Timing(lease=0.2)
    )
    (before,) = rows(context)
    thread = threading.Thread(target=run_job, args=(context, run, HANDLERS), daemon=True)
    thread.start()
    wait_for(lambda: rows(context, jobs.jobs.c.due_at > before.due_at))
    released.set()
    thread.join()
    assert rows(context)[0].state == "done"


def test_hung_jobs_give_up_their_threads(context, start, handle, released):
    handle(lambda context, job: store(context) if job.key == "test:sound" else released.wait())
    add(context, *range(THREADS["slow"]))
    change(context, attempts=jobs.MAX_ATTEMPTS - jobs.ATTEMPTS_PER_CRASH)  # their last chance
    pool = start(context, longest_slow_run=IMPATIENT)
    wait_for(lambda: len(rows(context, jobs.jobs.c.state == "parked")) == THREADS["slow"])
    assert all("still running" in row.error for row in rows(context))
    pool.timing = Timing()
    add(context, "sound")
    wait_for(lambda: stored(context))
    assert pool.is_alive()


def test_too_many_hung_jobs_ask_for_a_restart(context, start, handle, released):
    handle(lambda *_: released.wait())
    add(context, *range(MAX_HUNG_THREADS))
    pool = start(context, longest_slow_run=IMPATIENT, shutdown=0.1)
    wait_for(lambda: not pool.is_alive())
    assert not pool.stop()


@pytest.mark.parametrize("how", ["hung", "lost its lease"])
def test_a_run_that_was_ended_stores_nothing(context, handle, how):
    def come_back_late(context, job):
        if how == "lost its lease":
            change(context, run=job.run + 1)
        wait_for(lambda: run.is_ended)
        store(context)

    handle(come_back_late)
    add(context, "a")
    timing = Timing(longest_slow_run=IMPATIENT) if how == "hung" else Timing(lease=0.2)
    run = Run(context.engine, jobs.claim(context.engine, "slow"), "slow", timing)
    run_job(context, run, HANDLERS)
    add(context, "b")  # the next commit, perhaps on the same connection
    assert run.is_ended and stored(context) is None


def test_a_shutdown_waits_for_a_short_job_and_takes_no_more(context, start, handle, released):
    handle(lambda *_: released.wait() and None)
    add(context, *range(THREADS["slow"] + 1))
    pool = start(context, shutdown=0.1)
    wait_for(lambda: len(rows(context, jobs.jobs.c.state == "running")) == THREADS["slow"])
    assert not pool.stop()
    released.set()
    wait_for(pool.stop)
    assert sorted(row.state for row in rows(context)) == ["done"] * THREADS["slow"] + ["waiting"]


@pytest.mark.parametrize("kind", [kinds.SYNC, kinds.RECONCILE, kinds.DIGEST], ids=lambda kind: kind.name)
def test_parked_periodic_work_stays_in_sight_until_it_recovers_by_itself(service, project, kind):
    context, of_kind = service.context, jobs.jobs.c.kind == kind.name
    with context.engine.begin() as connection:
        jobs.enqueue(connection, kinds.DIGEST, "a week", repository_id=service.repository(project).id)
    parked = {"state": "parked", "attempts": jobs.MAX_ATTEMPTS, "error": "Broken"}
    change(context, of_kind, due_at=now() - timedelta(hours=2), **parked)
    queue_periodic_jobs(context)
    assert [job.state for job in service.read(jobs.troubled_jobs, 10)] == ["parked"]
    service.settle()
    assert {row.state for row in rows(context, of_kind)} == {"done"}


def test_a_parked_study_starts_at_once_when_a_person_asks(context):
    for _ in range(2):
        with context.engine.begin() as connection:
            request_report(connection, 1, "backtest")
        assert jobs.claim(context.engine, "slow").attempts == 1
        change(context, state="parked", attempts=jobs.MAX_ATTEMPTS, due_at=now())
