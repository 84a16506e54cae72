"""How fast the running service answers, against the tests' fake GitHub."""

import hmac
import http.client
import itertools
import os
import sqlite3
import statistics
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import psutil
import requests
import typer
from flask import Flask, request

from bot.web.app import THREADS
from classifier.issue import Issue
from evaluation.histories import DataFolder, open_home, read_export
from evaluation.speed import seconds
from tests.support.deployment import Deployment
from tests.support.fake_github import FakeGitHub
from tests.support.programs import Redis, free_port, wait_for
from tests.support.reports import ANSWERED
from worker.queue import kinds
from worker.queue.jobs import last_ended

DELIVERIES = 600
SENDERS = 4
ROUNDS = 5
ISSUES_EACH = 50
ROCM_ID = 2  # it is the second repository to be installed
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

app = typer.Typer(help=__doc__, add_completion=False, pretty_exceptions_enable=False)


@app.command()
def webhook(data: DataFolder) -> None:
    """Deliveries a second with the workers paused, beside a view that only checks the HMAC and inserts."""
    issues = read_export(data, "tensorflow")[-DELIVERIES:]
    with TemporaryDirectory() as name, FakeGitHub() as github, Redis() as redis:
        project = github.create_repository()
        github.install(project)
        deliveries = [project.open_issue(issue.title, issue.body) for issue in issues]
        settings = github.environment() | {"REDIS_URL": redis.url, "WEB_CONCURRENCY": "1"}
        ours, bare_port = Deployment(Path(name), settings), free_port()
        bare = _start_bare(Path(name), bare_port, github)
        try:
            ours.start("web")
            for port in (ours.port, bare_port):
                wait_for(partial(_rate, port, deliveries[:50]), ignoring=OSError)
            rounds = [(_rate(ours.port, deliveries), _rate(bare_port, deliveries)) for _ in range(ROUNDS)]
        finally:
            ours.kill("web")
            bare.terminate()
            bare.wait()
    mine, baseline = (statistics.median(rates) for rates in zip(*rounds, strict=True))
    print(f"Webhook: {mine:,.0f} a second; the bare view: {baseline:,.0f}; ratio {mine / baseline:.2f}")


@app.command()
def embedded(data: DataFolder, repositories: Annotated[int, typer.Option(min=1)] = 100) -> None:
    """On ROCm's history: answers during a backfill, pages, commands, and memory with more repositories."""
    history = read_export(data, "rocm")
    with TemporaryDirectory() as folder, FakeGitHub() as github:
        deployment = Deployment(Path(folder), github.environment())
        deployment.start_all()
        try:
            _time_pages(deployment, _time_answers(deployment, github, history))
            (deployment.folder / "report.md").write_text(ANSWERED[1])
            for command in COMMANDS:
                _show(f"knownfix {command}", [seconds(partial(deployment.run, *command.split()))])
            _watch_memory(deployment, github, history, repositories)
        finally:
            deployment.kill("web")


def bare_app() -> Flask:
    """The webhook's baseline, which gunicorn loads by this name."""
    bare, local = Flask(__name__), threading.local()

    @bare.post("/webhook")
    def receive() -> tuple[str, int]:
        body = request.get_data()
        expected = hmac.new(os.environ["GITHUB_WEBHOOK_SECRET"].encode(), body, "sha256").hexdigest()
        if not hmac.compare_digest(f"sha256={expected}", request.headers["X-Hub-Signature-256"]):
            return "", 401
        if not hasattr(local, "database"):
            local.database = sqlite3.connect(os.environ["BARE_DATABASE"], timeout=30)
        with local.database:
            row = (request.headers["X-GitHub-Delivery"], body)
            local.database.execute("INSERT INTO rows VALUES (?, ?)", row)
        return "", 202

    return bare


def _start_bare(folder: Path, port: int, github: FakeGitHub) -> subprocess.Popen[bytes]:
    with sqlite3.connect(folder / "bare.db") as database:
        database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE rows (id TEXT PRIMARY KEY, body BLOB)")
    options = ["--bind", f"127.0.0.1:{port}", "--threads", str(THREADS), "--log-level", "warning"]
    return subprocess.Popen(
        [sys.executable, "-m", "gunicorn", *options, "--no-control-socket", "evaluation.service:bare_app()"],
        env=os.environ | github.environment() | {"BARE_DATABASE": str(folder / "bare.db")},
    )


def _rate(port: int, deliveries: Sequence[Any]) -> float:
    def send(share: Sequence[Any]) -> None:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        for delivery in share:
            headers = delivery.headers | {"X-GitHub-Delivery": str(uuid.uuid4())}
            connection.request("POST", "/webhook", delivery.body, headers)
            reply = connection.getresponse()
            assert (reply.read(), reply.status)[1] == 202

    with ThreadPoolExecutor(SENDERS) as pool:
        shares = [deliveries[n::SENDERS] for n in range(SENDERS)]
        return len(deliveries) / seconds(lambda: list(pool.map(send, shares)))


def _show(what: str, times: Sequence[float]) -> None:
    print(f"{what:<52} median {statistics.median(times):7.3f} s, longest {max(times):7.3f} s ({len(times)})")


def _answer_time(deployment: Deployment, project: Any) -> float:
    opened = project.open_issue(*ANSWERED, by=next(_authors))
    return seconds(lambda: (deployment.deliver(opened), wait_for(lambda: opened.issue.bot_comments, 600)))


def _time_answers(deployment: Deployment, github: FakeGitHub, history: Sequence[Issue]) -> int:
    """Returns the number of an issue that was answered."""
    project, first = github.create_repository("ROCm/ROCm"), github.create_repository("other/project")
    project.add_history(history)
    deployment.deliver(github.install(first))
    _show("Webhook to comment, first after start", [_answer_time(deployment, first)])
    deployment.deliver(github.install(project))
    engine = open_home(deployment.folder / "home")

    def is_trained() -> bool:
        with engine.connect() as connection:
            return bool(last_ended(connection, kinds.TRAIN).get(ROCM_ID))

    during = []
    while not is_trained():
        during.append(_answer_time(deployment, project))
        time.sleep(2)
    _show("Webhook to comment, during backfill and training", during)
    _show("Webhook to comment, at rest", [_answer_time(deployment, project) for _ in range(10)])
    return int(max(project.issues))


def _time_pages(deployment: Deployment, number: int) -> None:
    browser = requests.Session()
    browser.get(deployment.sign_in_link())

    def visit(path: str) -> None:
        browser.get(deployment.url + path.format(number=number)).raise_for_status()

    for path in (
        "/?example",
        "/dashboard",
        "/metrics",
        *(f"/repositories/{ROCM_ID}{page}" for page in PAGES),
    ):
        _show(f"GET {path}", [seconds(partial(visit, path)) for _ in range(5)])


def _watch_memory(deployment: Deployment, github: FakeGitHub, history: Sequence[Issue], most: int) -> None:
    (process,) = psutil.Process(deployment.processes["web"].pid).children()
    for count in range(1, most + 1):
        project = github.create_repository(f"org{count}/project")
        project.add_history(history[count * 10 :][:ISSUES_EACH])
        deployment.deliver(github.install(project))
        _answer_time(deployment, project)
        if count % 25 == 0 or count == most:
            print(f"Memory with {count} more repositories: {process.memory_info().rss / 2**20:,.0f} MiB")


if __name__ == "__main__":
    app()
