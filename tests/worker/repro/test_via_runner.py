"""With the documented Redis users, a job and its result belong to one runner."""

import json

import pytest
import redis
from pydantic import ValidationError

from bot.cli.main import explain
from tests.support.service import Service
from tests.worker.repro.hosts import PlayedRunner, ask, runner_url, status, toy_project, wanted
from tests.worker.repro.toy import SCRIPT
from worker.config import Config, ConfigError, Grant
from worker.queue.broker import celery_queue
from worker.queue.jobs import jobs
from worker.repro.host import RunnerConfig
from worker.repro.messages import PREFIX, Order, holder_key
from worker.repro.runner import Runner

pytestmark = pytest.mark.system

RUNNERS = {"lab": {"repositories": ["Example/Toy"], "gpus": ["h100"]}, "lab-2": {}, "shared": {}}


def result(verdict):
    return json.dumps({"done": True, "runs": [{"verdict": verdict, "release": "1.4"}]})


@pytest.fixture
def bot(github, tmp_path, redis_server):
    with Service(github, tmp_path, REDIS_URL=redis_server.url, repro_runners=json.dumps(RUNNERS)) as service:
        yield service


def look_again(bot):
    bot.hurry()
    bot.settle()


def test_a_private_script_reaches_only_its_runner_and_only_that_result_counts(bot, redis_server):
    lab = PlayedRunner(redis_server, "lab")
    others = [PlayedRunner(redis_server, name).offer() for name in ("shared", "unlisted")]
    issue = ask(bot, toy_project(bot, private=True))
    look_again(bot)
    assert not wanted(redis_server)
    lab.offer()
    look_again(bot)
    job = lab.handed()
    assert Order.model_validate_json(job.order).script.text == SCRIPT
    for other in others:
        assert not other.handed()
        other.report(job.token, result("passed"))
    look_again(bot)
    assert "queued" in issue.bot_comments[0].body
    lab.report(job.token, result("reproduced"))
    assert "Reproduced" in status(bot, issue, "done")


@pytest.mark.parametrize(("holder", "other"), [("lab", "lab-2"), ("lab-2", "lab")])
def test_a_runners_user_reaches_no_key_but_its_own(bot, redis_server, holder, other):
    PlayedRunner(redis_server, holder).offer()
    ask(bot, toy_project(bot))
    redis_server.client.lpush(celery_queue("live"), "a task")
    before = {key: redis_server.client.dump(key) for key in redis_server.client.scan_iter()}
    assert holder_key(*wanted(redis_server)).encode() in before
    runner = PlayedRunner(redis_server, other)
    own = runner.keys.progress("any")
    commands = [("KEYS", "*"), ("SCAN", 0), ("FLUSHALL",), ("EVAL", "return 1", 0), ("PUBLISH", "a", "x")]
    for key in before:
        commands += [("GET", key), ("BRPOP", key, 1), ("SET", key, "x"), ("LPUSH", key, "x"), ("DEL", key)]
        commands += [("RENAME", own, key), ("RENAME", key, own)]
    for command in commands:
        with pytest.raises(redis.exceptions.NoPermissionError):
            runner.redis.execute_command(*command)
    for user in ("default", f"knownfix-runner-{holder}"):
        with pytest.raises(redis.AuthenticationError):
            runner.redis.auth(f"secret-{other}", user)
    assert {key: redis_server.client.dump(key) for key in before} == before


def test_a_user_that_all_runners_once_shared_reaches_no_job(bot, redis_server):
    PlayedRunner(redis_server, "lab").offer()
    ask(bot, toy_project(bot))
    assert wanted(redis_server) and not redis_server.client.keys("knownfix-runner:*")


def test_claiming_a_gpu_gets_a_runner_no_such_job(bot, redis_server):
    project = toy_project(bot)
    PlayedRunner(redis_server, "shared").offer("gpu.any", "gpu.h100", "gpu.t4")
    for gpu in ("", "h100"):
        assert status(bot, ask(bot, project, f"/knownfix repro --gpu {gpu}"), "queued")
    refused = ask(bot, project, "/knownfix repro --gpu t4")
    assert status(bot, refused, "gives this repository no runner with a GPU of the kind `t4`")
    assert not wanted(redis_server)


@pytest.mark.parametrize("spoils_its_list", [False, True])
def test_a_job_that_is_not_started_goes_to_the_next_runner_alone(bot, redis_server, spoils_its_list):
    first, second = PlayedRunner(redis_server, "lab").offer(), PlayedRunner(redis_server, "shared")
    if spoils_its_list:
        first.redis.set(first.keys.jobs("cpu"), "no list")
    issue = ask(bot, toy_project(bot))
    second.offer()
    look_again(bot)
    assert not second.handed()
    (token,) = wanted(redis_server)
    redis_server.client.expire(first.keys.wanted(token), 0)
    look_again(bot)
    assert second.handed().token == token
    first.report(token, result("passed"))
    look_again(bot)
    second.report(token, result("reproduced"))
    assert "Reproduced" in status(bot, issue, "done")


def test_a_runner_that_the_operator_removes_is_not_believed(bot, redis_server):
    lab = PlayedRunner(redis_server, "lab").offer()
    issue = ask(bot, toy_project(bot))
    lab.report(lab.handed().token, result("passed"))
    bot.context.config = bot.context.config.model_copy(update={"repro_runners": {"shared": Grant()}})
    look_again(bot)
    assert "queued" in issue.bot_comments[0].body
    assert not wanted(redis_server)


def test_a_waiting_job_outlives_a_flush_and_the_oldest_goes_first(bot, redis_server):
    project, runner = toy_project(bot), PlayedRunner(redis_server, "shared")
    for release in range(4):
        ask(bot, project, f"/knownfix repro 1.{release}")
    redis_server.client.flushall()
    for release in range(4):
        look_again(bot)
        runner.offer()
        look_again(bot)
        assert Order.model_validate_json(runner.handed().order).releases == (f"1.{release}",)
        assert not runner.handed()


def test_a_job_that_the_released_version_queued_is_handed_over(bot, redis_server):
    issue, is_repro = ask(bot, toy_project(bot)), jobs.c.kind == "repro"
    with bot.context.engine.begin() as connection:
        ticket = json.loads(connection.execute(jobs.select().where(is_repro)).one().payload)
        del ticket["language"], ticket["order"]["platform"], ticket["order"]["also_reported"]
        connection.execute(jobs.update().where(is_repro).values(payload=json.dumps(ticket)))
    runner = PlayedRunner(redis_server, "shared").offer()
    look_again(bot)
    runner.report(runner.handed().token, result("passed"))
    assert "| Ran without error |" in status(bot, issue, "done")


@pytest.mark.parametrize(
    ("entry", "public", "private"),
    [
        ("*", True, False),
        ("example/*", True, False),
        ("EXAMPLE/toy", True, True),
        ("other/*", False, False),
        ("example/to", False, False),
    ],
)
def test_a_wildcard_covers_only_public_repositories(entry, public, private):
    grant = Grant(repositories=[entry])
    assert [grant.allows("example/Toy", hidden, None) for hidden in (False, True)] == [public, private]


@pytest.mark.parametrize(
    ("value", "complaint"),
    [
        ("lab", "Invalid JSON"),
        ('{"lab:*": {}}', "lab:*"),
        ('{"lab": {"repository": ["a/b"]}}', "lab.repository"),
        ('{"lab": {"repositories": ["toy"]}}', "lab.repositories"),
    ],
)
def test_a_bad_list_of_runners_is_named(monkeypatch, value, complaint):
    monkeypatch.setenv("KNOWNFIX_REPRO_RUNNERS", value)
    with pytest.raises(ValidationError) as raised:
        Config()
    assert explain(raised.value).startswith(f"KNOWNFIX_REPRO_RUNNERS: {complaint}")


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("default nopass", "lets anyone in"),
        (f"knownfix-runner-one ~{PREFIX}*", "reaches keys that are not its own"),
    ],
)
def test_a_runner_refuses_a_redis_that_does_not_keep_it_apart(redis_server, change, complaint):
    url = runner_url(redis_server)
    assert Runner(RunnerConfig(), url, []).name == "one"
    redis_server.client.execute_command("ACL", "SETUSER", *change.split())
    with pytest.raises(ConfigError, match=complaint):
        Runner(RunnerConfig(), url, [])


def test_a_runner_refuses_the_bots_own_user(redis_server):
    with pytest.raises(ConfigError, match="a Redis user of its own"):
        Runner(RunnerConfig(), redis_server.url, [])
