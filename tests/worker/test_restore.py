"""A service that is restored from a backup does not bring back what maintainers have removed since."""

from datetime import timedelta

import pytest

from knowledge.digest.weeks import last_due_week
from knowledge.settings import DigestSettings
from knowledge.storage.columns import now
from knowledge.storage.database import copy_sqlite
from knowledge.storage.repositories import update_repository
from tests.support.reports import ANSWERED
from tests.support.service import Service
from tests.worker.test_feedback import is_still_offered
from worker import kinds
from worker.config import DATABASE_FILE
from worker.schedule import queue_periodic_jobs


@pytest.fixture
def back_up(service, github, tmp_path):
    """Returns the service that the backup becomes."""

    def back_up():
        (tmp_path / "backup").mkdir()
        copy_sqlite(service.context.engine, tmp_path / "backup" / DATABASE_FILE)
        github.advance()
        return Service(github, tmp_path / "backup")

    return back_up


@pytest.mark.parametrize("was_queued", [False, True])
def test_a_deleted_answer_is_not_posted_again(service, github, project, back_up, was_queued):
    restored = None if was_queued else back_up()
    deleted, kept = (project.open_issue(*ANSWERED, by=login).issue for login in ("first", "second"))
    service.deliver(*github.take_deliveries())
    restored = restored or back_up()
    service.settle()
    deleted.bot_comments[0].delete()
    service.settle()
    with restored:
        restored.request(kinds.SYNC, project)
        assert (len(deleted.bot_comments), len(kept.bot_comments)) == (0, 1)
        assert (restored.decision(deleted).verdict, restored.decision(kept).verdict) == ("held", "commented")
        deleted.comment("/knownfix triage")
        restored.settle()
        assert len(deleted.bot_comments) == 1


def test_a_wrong_that_is_replayed_teaches_without_the_lost_decision(service, project, back_up):
    restored = back_up()
    issue = project.open_issue(*ANSWERED).issue
    service.settle()
    command = issue.comment("/knownfix wrong")
    service.settle()
    with restored:
        restored.deliver(command)
        restored.settle()
        restored.request(kinds.SYNC, project)
        assert not issue.bot_comments
        assert not is_still_offered(restored, project)


def test_a_deleted_digest_is_not_posted_again(service, github, back_up):
    project = github.create_repository()
    with github.at(last_due_week(now(), DigestSettings()).start + timedelta(hours=1)):
        project.add_issue("How do I export a model?")
    service.install(project)
    repository = service.repository(project)
    with service.context.engine.begin() as connection:
        update_repository(connection, repository.id, added_at=now() - timedelta(days=60))
    queue_periodic_jobs(service.context)
    with back_up() as restored:
        service.settle()
        project.issues[2].bot_comments[0].delete()
        service.settle()
        restored.settle()
    assert not project.issues[2].bot_comments
