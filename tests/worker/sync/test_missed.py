"""Commands whose deliveries are lost."""

from dataclasses import replace
from datetime import timedelta

import pytest

from knowledge.storage.columns import now
from knowledge.storage.issues import save_issues
from knowledge.storage.repositories import update_repository
from tests.support.fake_github.issue import Event
from tests.support.reports import ANSWERED, SHARDS, UNKNOWN, traceback
from worker.actions.log import actions
from worker.github.payloads import marker
from worker.queue import kinds
from worker.queue.jobs import prune, troubled_jobs
from worker.sync.state import Pace, sync_state


@pytest.fixture
def project(github, service):
    project = github.create_repository(labels=["bug", "cuda"])
    with github.at(now() - timedelta(days=400)):
        old = project.add_issue("An old report")
        old.add_comment("/knownfix label bug")
        old.close()
    service.install(project)
    github.advance()
    return project


@pytest.fixture
def old(project):
    return project.issues[1]


@pytest.fixture
def catch_up(github, service, project):
    def catch_up():
        github.take_deliveries()
        service.request(kinds.SYNC, project)

    return catch_up


def prune_jobs(service):
    with service.context.engine.begin() as connection:
        prune(connection, "done", now() + timedelta(days=1))


def checks_of_rights(github):
    return len(github.matching("/permission$"))


def test_they_are_obeyed_once_and_in_order_on_a_closed_issue(github, service, old, catch_up):
    given = [old.comment(f"/knownfix {text}") for text in ("label cuda", "help", "label bug")]
    catch_up()
    assert old.labels == ["cuda", "bug"]
    assert [len(delivery.comment.reactions) for delivery in given] == [1, 1, 1]

    checked = checks_of_rights(github)
    service.deliver(*given)
    service.settle()
    prune_jobs(service)
    catch_up()
    assert checks_of_rights(github) == checked


def test_none_comes_from_history_a_stranger_a_bot_an_edit_or_spam(github, old, catch_up):
    old.comment("/knownfix label bug", by="stranger")
    old.comment("/knownfix label bug", by="helper[bot]")
    old.comment("Thanks").comment.edit("/knownfix label bug", by="stranger")
    old.comment("/knownfix label bug").comment.hidden_as = "spam"
    old.comments[0].edit("/knownfix label cuda")
    catch_up()
    assert not github.writes


def test_rights_that_come_later_revive_no_command(github, service, project, old, catch_up):
    old.comment("/knownfix label bug", by="newcomer")
    service.settle()
    project.roles["newcomer"] = "write"
    prune_jobs(service)
    catch_up()
    assert not github.writes


@pytest.mark.parametrize("left", ["reaction", "reply"])
def test_a_restored_backup_runs_none_again(github, service, project, old, catch_up, left):
    backed_up = service.stored(old)
    handled = old.comment("/knownfix help").comment
    service.settle()
    if left == "reply":
        handled.reactions.clear()
    else:
        old.bot_comments[0].delete()
    prune_jobs(service)
    with service.context.engine.begin() as connection:
        connection.execute(actions.delete())
        save_issues(connection, service.repository(project).id, [backed_up])
    liked = old.comment("/knownfix label cuda").comment
    liked.react("+1", by="stranger")
    written = len(github.writes)

    catch_up()

    assert old.labels == ["cuda"] and len(github.writes) == written + 2


def test_the_digests_issue_takes_them_too(github, service, project, catch_up):
    digest = project.add_issue("Weekly digest", marker("digest"), by=github.app.login)
    digest.comment("/knownfix help")
    catch_up()
    prune_jobs(service)
    catch_up()
    assert (len(digest.bot_comments), checks_of_rights(github), service.stored(digest)) == (1, 1, None)


@pytest.fixture
def missed_after_wrong(github, service, project):
    """The new issue is read a page before the `wrong`."""
    answered = project.open_issue(*ANSWERED).issue
    service.settle()
    assert answered.bot_comments
    answered.comment("/knownfix wrong")
    github.advance()
    repository = service.repository(project)
    one_by_one = replace(sync_state(repository), paces={"issues": Pace(halvings=6)})
    with service.context.engine.begin() as connection:
        update_repository(connection, repository.id, sync_state=one_by_one.as_json())
    return project.open_issue(*ANSWERED, by="another").issue


def repeats_the_advice(service, issue):
    earlier = service.decision(issue.repository.issues[issue.number - 1]).suggestions
    assert earlier
    return set(earlier) & set(service.decision(issue).suggestions)


def test_a_missed_wrong_comes_before_a_missed_issue(service, missed_after_wrong, catch_up):
    catch_up()
    assert not repeats_the_advice(service, missed_after_wrong)


def test_the_issue_waits_while_the_wrong_is_retried(github, service, project, missed_after_wrong):
    github.take_deliveries()
    github.faults.fail(502, on="/permission$", times=99)
    with service.context.engine.begin() as connection:
        kinds.request_job(connection, kinds.SYNC, service.repository(project).id)
    service.work()
    assert not service.decision(missed_after_wrong)

    github.faults.clear()
    service.hurry()
    service.settle()
    assert not repeats_the_advice(service, missed_after_wrong)


@pytest.mark.parametrize("command", ["help", "mute", "wrong"])
def test_a_passer_by_does_not_stop_a_missed_issues_triage(project, catch_up, command):
    issue = project.open_issue(*ANSWERED).issue
    issue.comment(f"/knownfix {command}", by="stranger")
    catch_up()
    assert len(issue.bot_comments) == 1


def test_none_comes_along_with_an_issue_that_was_moved_here(github, project, catch_up):
    elsewhere = github.create_repository("example/other").add_issue("In the wrong place")
    elsewhere.comment("/knownfix duplicate #1")
    github.advance()
    moved = elsewhere.transfer(project)[1].issue
    moved.events.append(Event(1, "transferred", "maintainer", github.world.now()))
    github.advance()
    moved.comment("/knownfix label cuda")
    catch_up()
    assert (moved.state, moved.labels) == ("open", ["cuda"])


@pytest.fixture
def suspended_before_it_ran(github, service, project, old):
    old.comment("/knownfix label cuda")
    github.faults.fail(502, on="/permission$")
    service.deliver(*github.take_deliveries())
    service.work()
    project.installation.suspend()
    service.deliver(*github.take_deliveries())
    service.work()
    asked = len(github.requests)
    service.hurry()
    service.work(["live"])
    assert len(github.requests) == asked


@pytest.mark.usefixtures("suspended_before_it_ran")
def test_a_queued_command_outlasts_a_suspension(service, project, old):
    project.installation.unsuspend()
    service.settle()
    assert old.labels == ["cuda"]


@pytest.mark.usefixtures("suspended_before_it_ran")
def test_but_not_the_installation(github, service, project):
    project.installation.uninstall()
    service.deliver(*github.take_deliveries())
    service.work()
    service.hurry()
    service.settle()
    assert not service.read(troubled_jobs, 10) and not github.writes


def test_text_that_was_deleted_just_before_a_suspension_leaves_our_comment(github, service, project):
    solved = project.open_issue(*UNKNOWN, by="first").issue
    fix = solved.comment("You need to run `convert_shards.py --align` on the checkpoint first.").comment
    solved.comment("Thanks, that fixed it!", by="first")
    solved.close()
    service.settle()
    answered = project.open_issue("Cannot resume", traceback(SHARDS), by="second").issue
    service.settle()
    assert "convert_shards" in answered.bot_comments[0].body
    fix.delete()
    project.installation.suspend()
    service.settle()

    project.installation.unsuspend()
    service.settle()

    assert not any("convert_shards" in comment.body for comment in answered.bot_comments)
