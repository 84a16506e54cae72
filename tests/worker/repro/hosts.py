"""A repository with reproducers switched on, and a runner in a process of its own."""

import os
import re
import subprocess
from contextlib import contextmanager

import redis

from tests.support.deployment import KNOWNFIX, ROOT
from tests.support.programs import wait_for
from tests.worker.repro.toy import report
from worker.repro.messages import PREFIX, Handover, RunnerKeys

WORKFLOW = ROOT / "worker/repro/knownfix-repro.yml"
ENDED = r": (done|no result)\.\*\*"
RUNNERS = '{"one": {"gpus": ["h100", "t4", "v100", "4090"]}, "two": {}}'


def toy_project(service, files=None, private=False, **settings):
    lines = "".join(f"  {name}: {value}\n" for name, value in ({"enabled": True} | settings).items())
    files = {".github/knownfix.yml": f"comments: false\nrepro:\n{lines}", **(files or {})}
    project = service.github.create_repository(
        "example/toy", private, files=files, roles={"helper": "triage"}
    )
    service.install(project)
    return project


def ask(service, project, command="/knownfix repro", body=None, by="maintainer"):
    issue = project.add_issue("add() fails", body or report())
    issue.comment(command, by)
    service.settle()
    return issue


def status(service, issue, words):
    """The bot's one comment, once it holds these words."""

    def said():
        service.hurry()
        service.settle()
        return any(words in c.body or re.search(ENDED, c.body) for c in issue.bot_comments)

    wait_for(said)
    (comment,) = issue.bot_comments
    assert words in comment.body
    return comment.body


def apply_rule(redis_server, user, name=""):
    """The documented rule, word for word; each user gets a password of its own."""
    rule = re.search(rf"ACL SETUSER {user} .*", (ROOT / "docs/reproducers.md").read_text())[0]
    redis_server.client.execute_command(
        *rule.replace("PASSWORD", f"secret-{name}").replace("NAME", name).split()
    )


def lock(redis_server):
    """Gives the default user, who is the bot and the test, its password."""
    apply_rule(redis_server, "default")
    redis_server.client.close()
    redis_server.url = f"redis://default:secret-@127.0.0.1:{redis_server.port}/0"
    redis_server.client = redis.Redis.from_url(redis_server.url)


def runner_url(redis_server, name="one"):
    apply_rule(redis_server, "knownfix-runner-NAME", name)
    return f"redis://knownfix-runner-{name}:secret-{name}@127.0.0.1:{redis_server.port}/0"


def wanted(redis_server):
    return [key.decode().rpartition(":")[2] for key in redis_server.client.keys(f"{PREFIX}*:wanted:*")]


class PlayedRunner:
    """The test in a runner's place, with no more rights than the documented ones."""

    def __init__(self, redis_server, name="one"):
        self.keys, self.redis = RunnerKeys(name), redis.Redis.from_url(runner_url(redis_server, name))

    def offer(self, *queues):
        for queue in queues or ["cpu"]:
            self.redis.set(self.keys.served(queue), 1)
            self.redis.set(self.keys.free(queue), 1)
        return self

    def handed(self, queue="cpu"):
        popped = self.redis.brpop(self.keys.jobs(queue), 0.01)
        return popped and Handover.model_validate_json(popped[1])

    def report(self, token, result):
        self.redis.set(self.keys.progress(token), result)


@contextmanager
def running_runner(redis_server):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("GITHUB_", "DATABASE"))}
    process = subprocess.Popen([KNOWNFIX, "runner"], env=kept | {"REDIS_URL": runner_url(redis_server)})
    try:
        wait_for(lambda: redis_server.client.exists(RunnerKeys("one").served("cpu")) or process.poll())
        yield process
    finally:
        process.kill()
        process.wait()
