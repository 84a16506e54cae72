"""The Procfile's processes, with parts of them missing."""

from knowledge.storage.database import open_database
from tests.support.deployment import Deployment
from tests.support.programs import wait_for
from tests.support.reports import ANSWERED
from worker.queue import jobs, kinds


def test_work_goes_on_with_redis_down_and_no_beat(github, tmp_path, redis_server):
    project = github.create_repository()
    github.install(project)
    redis_server.stop()
    with Deployment(tmp_path, github.environment() | {"REDIS_URL": redis_server.url}) as deployment:
        for name in ("web", "worker"):
            deployment.start(name)
        deployment.wait_for_web()
        engine = open_database(f"sqlite:///{tmp_path}/home/knownfix.db")

        def has_run(kind):
            with engine.connect() as connection:
                return any(jobs.last_ended(connection, kind).values())

        wait_for(lambda: has_run(kinds.PRUNE), 300)
        opened = project.open_issue(*ANSWERED)
        deployment.deliver(*github.take_deliveries())
        wait_for(lambda: opened.issue.bot_comments, 300)
        engine.dispose()
        assert deployment.terminate("worker") == 0
