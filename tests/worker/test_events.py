import itertools
from datetime import timedelta

import pytest

from knowledge.settings import SETTINGS_PATH
from knowledge.storage.columns import now
from knowledge.storage.repositories import list_repositories, update_repository
from tests.support.reports import ANSWERED, SHARDS, UNKNOWN, traceback
from tests.support.service import Service, picker
from worker.queue import kinds
from worker.sync.installations import forget_repository


@pytest.fixture(params=["first", "last"])
def any_order(request, service, project):
    service.pick = picker(request.param)


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_the_latest_state_wins_in_any_order_of_arrival(service, github, project, order):
    opened = project.open_issue("First title")
    github.advance()
    edited = opened.issue.edit(title="Second title")
    github.advance()
    deliveries = [opened, edited, opened.issue.close()]
    for position in order:
        service.deliver(deliveries[position])
        service.work(["live"])
    stored = service.stored(opened.issue)
    assert (stored.title, stored.state) == ("Second title", "closed")


def test_a_late_delivery_brings_back_nothing_that_was_deleted(service, github, project):
    opened, kept = project.open_issue(*ANSWERED), project.open_issue("Kept").issue
    commented = kept.comment("A secret")
    service.deliver(opened.issue.delete(), commented.comment.delete())
    service.work(["live"])
    service.settle()
    assert service.stored(opened.issue) is None
    assert service.stored(kept).comments == ()
    assert not github.writes


def test_a_deleted_comment_is_never_quoted_again(service, project):
    solved = project.open_issue(*UNKNOWN, by="first").issue
    fix = solved.comment("You need to run `convert_shards.py --align` on the checkpoint first.").comment
    solved.comment("Thanks, that fixed it!", by="first")
    solved.close()
    service.settle()
    before = project.open_issue("Cannot resume", traceback(SHARDS), by="second").issue
    service.settle()
    assert "convert_shards" in before.bot_comments[0].body
    fix.delete()
    after = project.open_issue("Resume is broken", traceback(SHARDS), by="third").issue
    service.settle()
    assert not any("convert_shards" in comment.body for comment in after.bot_comments)


def test_a_transferred_issue_moves_and_gets_no_comment(service, github, project):
    other = github.create_repository("example/other")
    project.installation.add(other)
    service.settle()
    github.advance()
    issue = project.open_issue("Elsewhere").issue
    service.settle()
    issue.body = ANSWERED[1]
    _, arrived = issue.transfer(other)
    service.settle()
    service.request(kinds.SYNC, other)
    assert service.stored(issue) is None and service.stored(arrived.issue)
    assert not github.writes


def test_a_late_delivery_undoes_no_rename_and_no_privacy(service, project):
    late = project.open_issue(*ANSWERED)
    service.deliver(project.rename("renamed"), project.turn_private())
    service.work(["live"])
    service.settle()
    repository = service.repository(project)
    assert (repository.name, repository.private) == ("example/renamed", True)
    assert len(late.issue.bot_comments) == 1


def test_an_issue_that_overtakes_the_installation_is_answered(service, github):
    project = github.create_repository()
    github.install(project)
    opened = project.open_issue(*ANSWERED)
    service.deliver(opened)
    service.work(["live"])
    assert len(opened.issue.bot_comments) == 1


def test_suspension_pauses_and_the_catch_up_finds_what_was_missed(service, github, project):
    project.installation.suspend()
    github.advance()
    missed = project.open_issue(*ANSWERED).issue
    service.settle()
    assert not service.repository(project).active and not missed.bot_comments
    project.installation.unsuspend()
    service.settle()
    assert len(missed.bot_comments) == 1


def test_uninstalling_stops_work_that_was_queued(service, github, project, any_order):
    opened = project.open_issue(*ANSWERED)
    service.deliver(project.installation.uninstall(), opened)
    asked = len(github.requests)
    service.settle()
    service.request(kinds.SYNC, project)
    assert len(github.requests) == asked


def test_uninstalling_stops_a_write_that_waits(service, github, project):
    github.faults.limit_secondary(retry_after=600, on="POST .*/comments")
    project.open_issue(*ANSWERED)
    service.settle()
    asked = len(github.requests)
    project.installation.uninstall()
    service.settle()
    service.hurry()
    service.settle()
    assert len(github.requests) == asked


def test_an_issue_opened_just_after_its_repository_came_back_is_answered(service, project, any_order):
    installation = project.installation
    installation.remove(project)
    service.settle()
    added, opened = installation.add(project), project.open_issue(*ANSWERED)
    service.deliver(added, opened)
    service.work()
    assert len(opened.issue.bot_comments) == 1


@pytest.mark.parametrize(
    "news",
    [lambda it: it.close(), lambda it: it.delete(), lambda it: it.edit(body="Never mind.")],
    ids=["closed", "deleted", "edited"],
)
def test_no_comment_overtakes_news_that_was_already_stored(service, github, project, any_order, news):
    opened = project.open_issue("It fails", ANSWERED[1])
    github.advance()
    service.deliver(opened, news(opened.issue))
    service.work()
    assert not github.writes and not service.failures()


def test_a_strangers_installation_is_kept_out(github, tmp_path):
    ours, theirs = github.create_repository("example/project"), github.create_repository("stranger/project")
    with Service(github, tmp_path, allowed_accounts="Example, partner") as service:
        github.install(ours)
        github.install(theirs)
        welcome, unwelcome = (project.open_issue(*ANSWERED).issue for project in (ours, theirs))
        service.settle()
        assert [repository.name for repository in service.read(list_repositories)] == ["example/project"]
    assert (len(welcome.bot_comments), len(unwelcome.bot_comments)) == (1, 0)


def test_text_that_no_database_takes_is_still_answered(service, project):
    issue = project.open_issue(f"{ANSWERED[0]} \0", f"\ud800\0\n{ANSWERED[1]}").issue
    service.settle()
    assert len(issue.bot_comments) == 1


def test_forgetting_leaves_no_text_in_the_files(service, project, tmp_path):
    project.open_issue("A zebracorn fails", ANSWERED[1])
    service.settle()
    service.deliver(project.open_issue("Another zebracorn"))
    forget_repository(service.context.engine, service.repository(project))
    assert not any(b"zebracorn" in path.read_bytes() for path in tmp_path.glob("knownfix.db*"))


def test_installing_again_is_as_silent_as_the_first_time(service, github, project):
    repository = service.repository(project)
    with service.context.engine.begin() as connection:
        update_repository(connection, repository.id, added_at=now() - timedelta(days=30))
    project.installation.uninstall()
    service.settle()
    with github.at(now() - timedelta(seconds=30)):
        meanwhile = project.add_issue(*ANSWERED)
    service.install(project)
    assert service.stored(meanwhile) and not github.writes


@pytest.mark.parametrize("leave", [lambda it: it.installation.remove(it), lambda it: it.delete()])
def test_a_sibling_that_we_can_no_longer_see_is_not_shown(service, github, project, leave):
    sibling = github.create_repository("example/sibling")
    project.installation.add(sibling)
    project.push({SETTINGS_PATH: "siblings: example/sibling"})
    solved = sibling.add_issue(*UNKNOWN, by="first")
    solved.add_comment("You need to run `convert_shards.py --align` on the checkpoint first.")
    solved.add_comment("Thanks, that fixed it!", by="first")
    solved.close()
    service.settle()
    before = project.open_issue("Cannot resume", traceback(SHARDS), by="second").issue
    service.settle()
    assert "convert_shards" in before.bot_comments[0].body
    leave(sibling)
    service.settle()
    after = project.open_issue("Resume is broken", traceback(SHARDS), by="third").issue
    service.settle()
    assert not any("convert_shards" in comment.body for comment in after.bot_comments)


def test_forgetting_also_erases_an_earlier_repository_of_that_name(service, github, project):
    project.delete()
    service.settle()
    successor = github.create_repository(project.name)
    service.deliver(next(iter(github.world.installations.values())).add(successor))
    service.settle()
    assert len(service.read(list_repositories)) == 2
    forget_repository(service.context.engine, service.repository(successor))
    assert service.read(list_repositories) == []
