"""From a command, through Redis, to a runner in its own process, and back to a comment."""

import subprocess
import time

import pytest

from tests.support.deployment import KNOWNFIX
from tests.support.service import Service
from tests.worker.repro.hosts import RUNNERS, ask, lock, runner_url, running_runner, status, toy_project
from tests.worker.repro.test_host import pretend_gpus
from tests.worker.repro.toy import report
from worker.repro.messages import BOTS_OWN

SLOW = "/knownfix repro 1.0 {}\n```python\nimport time\ntime.sleep(200)\n```"


@pytest.fixture
def bot(github, tmp_path, redis_server, postgres, toy_index):
    settings = {"REDIS_URL": redis_server.url, "DATABASE_URL": postgres.new_database()}
    with Service(github, tmp_path, repro_runners=RUNNERS, **settings) as service:
        yield service


def test_a_command_comes_back_as_one_comment(bot, redis_server):
    project = toy_project(bot)
    with running_runner(redis_server) as runner:
        issue = ask(bot, project)
        body = status(bot, issue, "done")
        bisected = status(bot, ask(bot, project, "/knownfix bisect 1.1 1.4"), "done")
        numbers = status(bot, ask(bot, project, body=report(error="", versions="toy==1.8")), "done")
        runner.terminate()
        assert runner.wait(30) == 0
    assert "| 1.4 (reported) | Reproduced: `TypeError: add() lost its second operand` | CPU only, " in body
    assert "| 1.8 (latest installable) | Ran without error | CPU only, " in body
    assert "<details><summary>End of the log, 1.4</summary>" in body
    assert "queued" in bot.github.matching(f"POST .*/issues/{issue.number}/comments")[0].json["body"]
    assert "runs without error on toy 1.2 and fails on toy 1.3" in bisected
    assert "Ran without error" in numbers and "fixed" not in numbers
    refused = {entry["object"] for entry in redis_server.client.acl_log()}
    assert {what for what in refused if not what.startswith("client")} == {f"{BOTS_OWN}unused"}


def test_a_lost_runner_is_told(bot, redis_server):
    bot.context.config = bot.context.config.model_copy(update={"repro_lost_seconds": 4})
    with running_runner(redis_server) as runner:
        issue = ask(bot, toy_project(bot), SLOW.format(""))
        status(bot, issue, "running")
        time.sleep(5)
        assert "running" in status(bot, issue, "Reproducer")
        runner.kill()
        assert status(bot, issue, "The runner was lost")


def test_a_runner_outlives_a_restart_of_redis(bot, redis_server):
    project = toy_project(bot)
    with running_runner(redis_server):
        status(bot, ask(bot, project, "/knownfix repro 1.0"), "done")
        redis_server.stop()
        redis_server.start()
        lock(redis_server)
        runner_url(redis_server)
        assert status(bot, ask(bot, project, "/knownfix repro 1.0"), "Ran without error")


def test_each_gpu_runs_one_job_of_its_kind(bot, redis_server, tmp_path, monkeypatch):
    pretend_gpus(tmp_path, monkeypatch, "NVIDIA H100 80GB HBM3", "Tesla T4")
    project = toy_project(bot)
    with running_runner(redis_server):
        status(bot, ask(bot, project, SLOW.format("--gpu h100")), "running")
        second = ask(bot, project, SLOW.format("--gpu h100"))
        assert "| Tesla T4, driver 580.1, " in status(
            bot, ask(bot, project, "/knownfix repro 1.0 --gpu"), "done"
        )
        assert "| CPU only, " in status(bot, ask(bot, project, "/knownfix repro 1.0"), "done")
        assert "queued" in status(bot, second, "Reproducer")


def test_a_runner_that_cannot_work_says_why(redis_server, toy_index, monkeypatch):
    def complaint():
        return subprocess.run([KNOWNFIX, "runner"], capture_output=True, text=True, timeout=120).stderr

    monkeypatch.setenv("REDIS_URL", runner_url(redis_server).replace("secret", "mistyped"))
    assert "knownfix: REDIS_URL cannot be used: invalid username-password" in complaint()
    monkeypatch.setenv("PATH", "")
    assert "install bubblewrap" in complaint()
    monkeypatch.delenv("REDIS_URL")
    assert "set REDIS_URL" in complaint()
