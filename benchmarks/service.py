"""The running service on ROCm's history: answers during a backfill, pages, commands, and 100 repositories.

python -m benchmarks.service DATA_FOLDER
"""

import itertools
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil
import requests

from classifier.issue_files import read_issues
from knowledge.storage.database import open_database
from tests.support.deployment import Deployment
from tests.support.fake_github import FakeGitHub
from tests.support.programs import wait_for
from tests.support.reports import ANSWERED
from worker.queue import kinds
from worker.queue.jobs import last_ended

REPOSITORIES = 100
ISSUES_EACH = 50
PAGES = ("", "/issues/{number}", "/scorecard", "/digest?back=4", "/backlog", "/backtest")
COMMANDS = (
    "--help",
    "inspect report.md",
    "triage report.md",
    "fixes list",
    "migrate",
    "triage report.md --repo ROCm/ROCm",
    "digest --repo ROCm/ROCm --week 2021-W12",
    "backlog --repo ROCm/ROCm",
    "backtest --repo ROCm/ROCm --last 200",
    "doctor",
)
_authors = (f"user{n}" for n in itertools.count())


def seconds(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def answer_time(deployment, project):
    opened = project.open_issue(*ANSWERED, by=next(_authors))
    return seconds(lambda: (deployment.deliver(opened), wait_for(lambda: opened.issue.bot_comments, 600)))


def show(what, times):
    print(f"{what:<52} median {statistics.median(times):7.3f} s, longest {max(times):7.3f} s ({len(times)})")


def time_answers(deployment, github, history):
    project, first = github.create_repository("ROCm/ROCm"), github.create_repository("other/project")
    project.add_history(history)
    deployment.deliver(github.install(first))
    show("Webhook to comment, first after start", [answer_time(deployment, first)])
    deployment.deliver(github.install(project))
    engine = open_database(f"sqlite:///{deployment.folder}/home/knownfix.db")

    def is_trained():
        with engine.connect() as connection:
            return last_ended(connection, kinds.TRAIN).get(2)

    during = []
    while not is_trained():
        during.append(answer_time(deployment, project))
        time.sleep(2)
    show("Webhook to comment, during backfill and training", during)
    show("Webhook to comment, at rest", [answer_time(deployment, project) for _ in range(10)])
    return max(project.issues)


def time_pages(deployment, number):
    browser = requests.Session()
    browser.get(deployment.sign_in_link())
    for path in ("/?example", "/dashboard", "/metrics", *(f"/repositories/2{page}" for page in PAGES)):
        url = deployment.url + path.format(number=number)
        show(f"GET {path}", [seconds(lambda url=url: browser.get(url).raise_for_status()) for _ in range(5)])


def time_commands(deployment):
    (deployment.folder / "report.md").write_text(ANSWERED[1])
    for command in COMMANDS:
        show(f"knownfix {command}", [seconds(deployment.run, *command.split())])


def watch_memory(deployment, github, history):
    (process,) = psutil.Process(deployment.processes["web"].pid).children()
    for count in range(1, REPOSITORIES + 1):
        project = github.create_repository(f"org{count}/project")
        project.add_history(history[count * 10 :][:ISSUES_EACH])
        deployment.deliver(github.install(project))
        answer_time(deployment, project)
        if count % 25 == 0:
            print(f"Memory with {count} more repositories: {process.memory_info().rss / 2**20:,.0f} MiB")


def main(data):
    history = read_issues(str(data / "rocm.jsonl.gz"))
    with tempfile.TemporaryDirectory() as folder, FakeGitHub() as github:
        deployment = Deployment(Path(folder), github.environment())
        deployment.start_all()
        try:
            time_pages(deployment, time_answers(deployment, github, history))
            time_commands(deployment)
            watch_memory(deployment, github, history)
        finally:
            deployment.kill("web")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
