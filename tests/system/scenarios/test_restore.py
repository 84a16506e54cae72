"""A service that is restored from a backup does not bring back what maintainers have removed since."""

import math
from datetime import timedelta

import pytest
from graphql import parse, validate

from knowledge.storage.columns import now
from knowledge.storage.database import copy_sqlite
from tests.support.fake_github import published
from tests.support.reports import ANSWERED, UNKNOWN
from tests.support.service import Service, project_with_digest_due
from tests.worker.actions.test_performing import work_with_retries
from tests.worker.answers.test_feedback import is_still_offered
from worker.config import DATABASE_FILE
from worker.queue import kinds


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


@pytest.mark.parametrize("commands", [["wrong"], ["wrong", "right"]])
def test_a_lesson_that_the_backup_lacks_is_learned_again(
    service, github, project, answered, back_up, commands
):
    restored = back_up()
    for command in commands:
        answered.comment(f"/knownfix {command}")
        service.settle()
        github.advance()
    with restored:
        restored.request(kinds.SYNC, project)
        assert bool(answered.bot_comments) == is_still_offered(restored, project) == ("right" in commands)


@pytest.fixture
def digest_due(service):
    return project_with_digest_due(service)


def test_a_deleted_digest_is_not_posted_again(service, digest_due, back_up):
    with back_up() as restored:
        service.settle()
        digest_due.issues[2].bot_comments[0].delete()
        service.settle()
        restored.settle()
    assert not digest_due.issues[2].bot_comments


@pytest.mark.parametrize("deleted", ["a person's", "a reply"])
def test_other_deletions_do_not_hold_back_the_digest(service, github, digest_due, deleted):
    github.faults.fail(502, on="POST .*/comments$")
    service.work()
    standing = digest_due.issues[2]
    standing.comment("Spam" if deleted == "a person's" else "/knownfix help")
    service.deliver(*github.take_deliveries())
    service.work(["live"])
    standing.comments[-1].delete()
    work_with_retries(service)
    assert ["export a model" in comment.body for comment in standing.bot_comments] == [True]


@pytest.mark.parametrize("author", ["spammer", "other-app[bot]", None])
def test_deleting_anothers_comment_does_not_hold_back_the_answer(service, project, author):
    issue = project.open_issue(*ANSWERED).issue
    issue.add_comment("Spam", by=author).delete()
    service.settle()
    assert len(issue.bot_comments) == 1


def test_a_deleted_reply_is_not_taken_for_the_answer(service, project):
    issue = project.open_issue(*UNKNOWN).issue
    issue.comment("/knownfix help")
    service.settle()
    issue.bot_comments[0].delete()
    issue.edit(*ANSWERED)
    service.settle()
    assert len(issue.bot_comments) == 1


def test_wrong_does_not_take_anothers_deleted_comment_for_an_answer(service, project):
    issue = project.add_issue(*ANSWERED)
    issue.add_comment("Spam", by="spammer").delete()
    issue.comment("/knownfix wrong")
    service.settle()
    assert "suggested nothing" in issue.bot_comments[0].body


def test_our_deleted_answer_is_found_behind_much_deleted_spam(service, github, project):
    issue = project.open_issue(*ANSWERED).issue
    for author in [*["spammer"] * 110, github.app.login, *["spammer"] * 110]:
        issue.add_comment("Gone", by=author).delete()
    service.deliver(github.take_deliveries()[0])
    service.settle()
    assert not issue.bot_comments
    for query in {request.json["query"] for request in github.matching("/graphql")}:
        assert validate(published.graphql_schema(), parse(query)) == []


def test_without_graphql_only_a_new_issue_is_answered_at_once(service, github, project):
    with github.at(now() - timedelta(hours=1)):
        older = project.open_issue(*ANSWERED, by="first").issue
    new = project.open_issue(*ANSWERED, by="second").issue
    github.faults.fail(502, on="/graphql", times=math.inf)
    work_with_retries(service, 1)
    assert (len(older.bot_comments), len(new.bot_comments)) == (0, 1)
    github.faults.clear()
    work_with_retries(service)
    assert len(older.bot_comments) == 1
