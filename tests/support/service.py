"""The whole service inside the test's process. Jobs run when the test says so, which makes order exact."""

import os
import random
from datetime import timedelta
from operator import itemgetter

from sqlalchemy import select, true

from bot.web.app import create_app
from knowledge.learning import learn
from knowledge.reports.digest_contents import last_due_week
from knowledge.reports.scorecard import build_scorecard
from knowledge.settings import DigestSettings
from knowledge.storage.columns import LONG_AGO, now
from knowledge.storage.issues import load_issue
from knowledge.storage.repositories import find_by_github_id, update_repository
from tests.support.databases import sqlite_in
from worker.actions.decisions import load_decision, load_log
from worker.config import Config
from worker.context import Context
from worker.queue import kinds
from worker.queue.jobs import QUEUES, claim, jobs
from worker.queue.running import Run, run_job
from worker.queue.schedule import queue_periodic_jobs
from worker.service import HANDLERS

ADMIN_TOKEN = "the-admin-token-of-the-tests"
# Whose turn it is: `first` or `last` by name, or a seed for the service's own way, which is chance.
JOB_ORDER = os.environ.get("JOB_ORDER", "0")


def picker(order):
    return {"first": itemgetter(0), "last": itemgetter(-1)}.get(order) or random.Random(order).choice


class Service:
    """
    opened = project.open_issue("It crashes", "Traceback ...")
    service.settle()
    assert opened.issue.bot_comments
    """

    def __init__(self, github, home, **settings):
        self.github = github
        self.pick = picker(JOB_ORDER)
        unset = {"DATABASE_URL": None, "REDIS_URL": None}
        config = Config(home=home, admin_token=ADMIN_TOKEN, **unset | github.environment() | settings)
        if not config.database_url:
            sqlite_in(home)
        self.context = Context(config)
        self.app = create_app(self.context)
        self.client = self.app.test_client()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.engine.dispose()

    def install(self, *projects):
        installed = self.github.install(*projects)
        self.settle()
        return installed.installation

    def deliver(self, *deliveries):
        for delivery in deliveries:
            assert delivery.post("/webhook", self.client).status_code == 202

    def settle(self):
        """Deliver all that GitHub has to tell, and work, until neither has more. No job may fail."""
        while True:
            self.deliver(*self.github.take_deliveries())
            if not self.work():
                break
        assert not self.failures()

    def work(self, queues=QUEUES):
        """Run what is due; False if nothing was. Training, a slow subprocess, is left to `train`."""
        worked = False
        while any(self._run_next(queue) for queue in queues):
            worked = True
        return worked

    def _run_next(self, queue):
        self._reschedule(jobs.c.kind == kinds.TRAIN.name, timedelta(days=1))
        return run_next_job(self.context, queue, self.pick)

    def hurry(self):
        """As if the time had come for every job that waits."""
        self._hurry(true())

    def _hurry(self, which):
        self._reschedule(which & (jobs.c.state == "waiting"), timedelta())
        asked_while_parked = which & (jobs.c.state == "parked") & jobs.c.again
        self._reschedule(asked_while_parked, -timedelta(seconds=self.context.config.timing.longest_backoff))

    def _reschedule(self, which, delay):
        with self.context.engine.begin() as connection:
            connection.execute(jobs.update().where(which).values(due_at=now() + delay))

    def request(self, kind, project=None):
        """Run a periodic job now, even one that backs off, and settle."""
        repository_id = project and self.repository(project).id
        with self.context.engine.begin() as connection:
            kinds.request_job(connection, kind, repository_id)
        self._hurry((jobs.c.kind == kind.name) & (jobs.c.repository_id == repository_id))
        self.settle()

    def train(self, project):
        learn(self.context.engine, self.repository(project).id, self.context.embedder)

    def failures(self):
        with self.context.engine.connect() as connection:
            return dict(connection.execute(select(jobs.c.key, jobs.c.error).where(jobs.c.attempts > 0)).all())

    def read(self, load, *arguments, **options):
        with self.context.engine.connect() as connection:
            return load(connection, *arguments, **options)

    def repository(self, project):
        return self.read(find_by_github_id, project.id)

    def stored(self, issue):
        return self.read(load_issue, self.repository(issue.repository).id, issue.number)

    def scorecard(self, project):
        repository_id = self.repository(project).id
        return self.read(build_scorecard, repository_id, self.read(load_log, repository_id, LONG_AGO))

    def decision(self, issue):
        return self.read(load_decision, self.repository(issue.repository).id, issue.number)


def project_with_digest_due(service):
    """An installed project, whose weekly digest is queued and has not run."""
    project = service.github.create_repository()
    with service.github.at(last_due_week(now(), DigestSettings()).start + timedelta(hours=1)):
        project.add_issue("How do I export a model?")
    service.install(project)
    repository = service.repository(project)
    with service.context.engine.begin() as connection:
        update_repository(connection, repository.id, added_at=now() - timedelta(days=60))
    queue_periodic_jobs(service.context)
    return project


def run_next_job(context, queue, pick=random.choice):
    """In this thread; False if none was due."""
    timing = context.config.timing
    if job := claim(context.engine, queue, timing, pick):
        run_job(context, Run(context.engine, job, queue, timing), HANDLERS)
    return job is not None
