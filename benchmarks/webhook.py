"""Deliveries a second with the workers paused, beside a Flask view that only checks the HMAC and inserts.

python -m benchmarks.webhook DATA_FOLDER
"""

import hmac
import http.client
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from flask import Flask, request

from bot.web.app import THREADS
from classifier.issue_files import read_issues
from tests.support.deployment import Deployment
from tests.support.fake_github import FakeGitHub
from tests.support.programs import Redis, free_port, wait_for

DELIVERIES = 600
SENDERS = 4
ROUNDS = 5


def bare_app():
    app, local = Flask(__name__), threading.local()

    @app.post("/webhook")
    def receive():
        body = request.get_data()
        expected = hmac.new(os.environ["GITHUB_WEBHOOK_SECRET"].encode(), body, "sha256").hexdigest()
        if not hmac.compare_digest(f"sha256={expected}", request.headers["X-Hub-Signature-256"]):
            return "", 401
        if not hasattr(local, "database"):
            local.database = sqlite3.connect(os.environ["BARE_DATABASE"], timeout=30)
        with local.database:
            local.database.execute(
                "INSERT INTO rows VALUES (?, ?)", (request.headers["X-GitHub-Delivery"], body)
            )
        return "", 202

    return app


def start_bare(folder, port, github):
    with sqlite3.connect(folder / "bare.db") as database:
        database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE rows (id TEXT PRIMARY KEY, body BLOB)")
    options = ["--bind", f"127.0.0.1:{port}", "--threads", str(THREADS), "--log-level", "warning"]
    return subprocess.Popen(
        [sys.executable, "-m", "gunicorn", *options, "--no-control-socket", "benchmarks.webhook:bare_app()"],
        env=os.environ | github.environment() | {"BARE_DATABASE": str(folder / "bare.db")},
    )


def rate(port, deliveries):
    def send(share):
        connection = http.client.HTTPConnection("127.0.0.1", port)
        for delivery in share:
            headers = delivery.headers | {"X-GitHub-Delivery": str(uuid.uuid4())}
            connection.request("POST", "/webhook", delivery.body, headers)
            reply = connection.getresponse()
            assert (reply.read(), reply.status)[1] == 202

    started = time.perf_counter()
    with ThreadPoolExecutor(SENDERS) as pool:
        list(pool.map(send, [deliveries[n::SENDERS] for n in range(SENDERS)]))
    return len(deliveries) / (time.perf_counter() - started)


def main(data):
    issues = read_issues(str(data / "tensorflow.jsonl.gz"))[-DELIVERIES:]
    with tempfile.TemporaryDirectory() as name, FakeGitHub() as github, Redis() as redis:
        project = github.create_repository()
        github.install(project)
        deliveries = [project.open_issue(issue.title, issue.body) for issue in issues]
        settings = github.environment() | {"REDIS_URL": redis.url, "WEB_CONCURRENCY": "1"}
        ours, bare_port = Deployment(Path(name), settings), free_port()
        bare = start_bare(Path(name), bare_port, github)
        try:
            ours.start("web")
            for port in (ours.port, bare_port):
                wait_for(lambda port=port: rate(port, deliveries[:50]), ignoring=OSError)
            rounds = [(rate(ours.port, deliveries), rate(bare_port, deliveries)) for _ in range(ROUNDS)]
        finally:
            ours.kill("web")
            bare.terminate()
            bare.wait()
    mine, baseline = (statistics.median(rates) for rates in zip(*rounds, strict=True))
    print(f"Webhook: {mine:,.0f} a second; the bare view: {baseline:,.0f}")
    print(f"Ratio: {mine / baseline:.2f} (floor 0.6, goal 0.9)")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
