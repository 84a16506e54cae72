from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from knowledge.storage.columns import now
from worker.config import DEFAULT_TIMING
from worker.queue import jobs
from worker.queue.jobs import JobKind

KIND = JobKind("test", "live")


def add(engine, *names, **options):
    with engine.begin() as connection:
        for name in names:
            jobs.enqueue(connection, KIND, name, {"name": name}, **options)


def do(engine, change, *arguments):
    with engine.begin() as connection:
        return change(connection, *arguments)


def let_time_pass(engine, seconds=1):
    do(engine, lambda c: c.execute(jobs.jobs.update().values(due_at=now() - timedelta(seconds=seconds))))


def test_each_job_is_claimed_once_however_many_workers_ask(any_engine):
    add(any_engine, *range(60))

    def work(_):
        return [job.payload["name"] for job in iter(lambda: jobs.claim(any_engine, "live"), None)]

    with ThreadPoolExecutor(4) as pool:
        claimed = [name for names in pool.map(work, range(4)) for name in names]
    assert sorted(claimed) == list(range(60))


def test_a_finished_key_is_not_run_again_unless_asked(any_engine):
    add(any_engine, "a")
    do(any_engine, jobs.finish, jobs.claim(any_engine, "live"))
    add(any_engine, "a")
    assert jobs.claim(any_engine, "live") is None
    add(any_engine, "a", again=True)
    assert jobs.claim(any_engine, "live").payload == {"name": "a"}


def test_news_during_a_run_brings_one_more_run(any_engine):
    add(any_engine, "a")
    running = jobs.claim(any_engine, "live")
    add(any_engine, "a", "a", again=True)
    assert jobs.claim(any_engine, "live") is None
    do(any_engine, jobs.finish, running)
    do(any_engine, jobs.finish, jobs.claim(any_engine, "live"))
    assert jobs.claim(any_engine, "live") is None


def test_a_lane_runs_one_job_at_a_time_and_in_order(any_engine):
    add(any_engine, "a", "b", lane="shared")
    first = jobs.claim(any_engine, "live")
    assert jobs.claim(any_engine, "live") is None
    do(any_engine, jobs.finish, first)
    assert (first.key, jobs.claim(any_engine, "live").key) == ("test:a", "test:b")


def test_a_flood_does_not_starve_another_party(any_engine):
    add(any_engine, *range(200), party="flood")
    add(any_engine, "late", party="other")
    assert "test:late" in [jobs.claim(any_engine, "live").key for _ in range(40)]


def test_a_job_that_keeps_crashing_its_worker_is_parked(any_engine):
    add(any_engine, "poison")
    crashes = 0
    while jobs.claim(any_engine, "live"):
        crashes += 1
        crash(any_engine)
    (parked,) = do(any_engine, jobs.troubled_jobs, 10)
    assert (crashes, parked.state) == (4, "parked")


def row(engine):
    return do(engine, lambda c: c.execute(jobs.jobs.select()).one())


def crash(engine):
    let_time_pass(engine)
    do(engine, jobs.recover_crashed)
    let_time_pass(engine)


def park(engine, name):
    add(engine, name)
    while job := jobs.claim(engine, "live"):
        do(engine, jobs.fail, job, "Broken")
        let_time_pass(engine)


@pytest.mark.parametrize(
    "late_word",
    [(jobs.finish,), (jobs.fail, "Late"), (jobs.postpone, timedelta()), (jobs.extend_lease,)],
    ids=lambda word: word[0].__name__,
)
@pytest.mark.parametrize("runs_between", [0, 1])
def test_a_worker_that_lost_its_lease_cannot_touch_a_later_run(any_engine, late_word, runs_between):
    add(any_engine, "a")
    stale = jobs.claim(any_engine, "live")
    crash(any_engine)
    for _ in range(runs_between):  # which sets the count of attempts back
        do(any_engine, jobs.finish, jobs.claim(any_engine, "live"))
        add(any_engine, "a", again=True)
    jobs.claim(any_engine, "live")
    before = row(any_engine)
    do(any_engine, late_word[0], stale, *late_word[1:])
    assert row(any_engine) == before


def test_a_crash_counts_once_however_many_workers_find_it(any_engine):
    add(any_engine, "a")
    jobs.claim(any_engine, "live")
    let_time_pass(any_engine)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: do(any_engine, jobs.recover_crashed), range(4)))
    assert row(any_engine).attempts == jobs.ATTEMPTS_PER_CRASH


@pytest.mark.parametrize(
    "setback",
    [(jobs.fail, "Broken"), (jobs.postpone, timedelta(hours=1), "Rate limit")],
    ids=["fail", "limit"],
)
def test_asking_again_does_not_cut_a_back_off_short(any_engine, setback):
    add(any_engine, "a")
    do(any_engine, setback[0], jobs.claim(any_engine, "live"), *setback[1:])
    before = row(any_engine)
    add(any_engine, "a", again=True)
    assert row(any_engine) == before


def test_asking_again_hastens_a_job_that_was_only_delayed(any_engine):
    add(any_engine, "a", delay=timedelta(hours=1))
    add(any_engine, "a", again=True)
    assert jobs.claim(any_engine, "live")


@pytest.mark.parametrize("meanwhile", ["asked while it runs", "asked while it waits", "rate limits"])
def test_a_job_that_always_fails_is_parked(any_engine, meanwhile):
    add(any_engine, "a")
    for _ in range(jobs.MAX_ATTEMPTS):
        let_time_pass(any_engine)
        if meanwhile == "asked while it waits":
            add(any_engine, "a", again=True)
        if meanwhile == "rate limits":
            do(any_engine, jobs.postpone, jobs.claim(any_engine, "live"), timedelta(), "Rate limit")
        job = jobs.claim(any_engine, "live")
        if meanwhile == "asked while it runs":
            add(any_engine, "a", again=True)
        do(any_engine, jobs.fail, job, "Broken")
    assert row(any_engine).state == "parked" and jobs.claim(any_engine, "live") is None


def test_a_parked_job_that_is_asked_for_stays_in_sight_and_gets_one_attempt_after_a_rest(any_engine):
    park(any_engine, "a")
    for ending in ((jobs.fail, "Still broken"), (jobs.finish,)):
        let_time_pass(any_engine, DEFAULT_TIMING.longest_backoff + 1)
        assert jobs.claim(any_engine, "live") is None and not do(any_engine, jobs.is_unfinished, KIND, "a")
        let_time_pass(any_engine)
        add(any_engine, "a", again=True)
        assert jobs.claim(any_engine, "live") is None and do(any_engine, jobs.is_unfinished, KIND, "a")
        assert [job.state for job in do(any_engine, jobs.troubled_jobs, 10)] == ["parked"]
        let_time_pass(any_engine, DEFAULT_TIMING.longest_backoff + 1)
        do(any_engine, ending[0], jobs.claim(any_engine, "live"), *ending[1:])
    assert (row(any_engine).state, row(any_engine).attempts) == ("done", 0)


def test_no_later_job_overtakes_one_that_concerns_everyone(any_engine):
    add(any_engine, "before", party="a")
    add(any_engine, "news", party=jobs.EVERYONE)
    add(any_engine, "after", party="a")
    add(any_engine, "last news", party=jobs.EVERYONE)
    claimed = iter(lambda: jobs.claim(any_engine, "live"), None)
    assert [job.payload["name"] for job in claimed] == ["before", "news", "after", "last news"]


def test_pruning_takes_only_old_finished_jobs(any_engine):
    add(any_engine, "old", "waiting")
    do(any_engine, jobs.finish, jobs.claim(any_engine, "live"))
    do(any_engine, jobs.prune, "done", now() - timedelta(days=1))
    assert ("live", "done") in do(any_engine, jobs.count_by_state)
    do(any_engine, jobs.prune, "done", now() + timedelta(seconds=1))
    assert list(do(any_engine, jobs.count_by_state)) == [("live", "waiting")]
