from dataclasses import dataclass
from datetime import timedelta

import pytest
from sqlalchemy import select

from knowledge.storage.columns import now
from knowledge.storage.issues import iter_issues
from knowledge.storage.repositories import find_by_github_id, update_repository
from tests.support.databases import sqlite_in
from tests.support.fake_github import FakeGitHub
from worker.config import Config
from worker.context import Context
from worker.queue.jobs import Job, jobs
from worker.sync.installations import reconcile
from worker.sync.rounds import sync_repository
from worker.sync.source import Source


@dataclass
class Bot:
    """The App's side, hearing no deliveries: all that it knows, it has fetched."""

    context: Context
    project: object

    @property
    def repository(self):
        return self.read(find_by_github_id, self.project.id)

    @property
    def source(self):
        context, repository = self.context, self.repository
        return Source(context, repository, context.github(repository), context.app.login)

    def read(self, load, *arguments):
        with self.context.engine.connect() as connection:
            return load(connection, *arguments)

    def change(self, **values):
        repository_id = self.repository.id
        with self.context.engine.begin() as connection:
            update_repository(connection, repository_id, **values)

    def reconcile(self):
        reconcile(self.context, self._job(None))

    def run_job(self):
        return sync_repository(self.context, self._job(self.repository.id))

    def sync(self):
        while self.run_job() is not None:
            pass

    def threads(self):
        with self.context.engine.connect() as connection:
            return {issue.number: issue for issue in iter_issues(connection, self.repository.id)}

    def queued(self, kind):
        with self.context.engine.connect() as connection:
            return connection.scalars(select(jobs.c.key).filter_by(kind=kind.name).order_by(jobs.c.key)).all()

    def _job(self, repository_id):
        return Job(id=1, key="test", kind="test", repository_id=repository_id, payload={}, attempts=1)


@pytest.fixture
def github(request):
    with FakeGitHub(enterprise=getattr(request, "param", None) == "enterprise") as fake:
        yield fake


@pytest.fixture
def project(github):
    return github.create_repository(labels=["bug"])


@pytest.fixture
def last_week(github):
    return lambda: github.at(now() - timedelta(days=7))


@pytest.fixture
def bot(github, project, tmp_path):
    github.install(project)
    database = {"DATABASE_URL": sqlite_in(tmp_path)}
    bot = Bot(Context(Config(home=tmp_path, **github.environment(), **database)), project)
    bot.reconcile()
    yield bot
    bot.context.engine.dispose()
