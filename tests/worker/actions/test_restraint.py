"""What happens between an issue's opening and a write, or after it, that changes what should be written."""

from dataclasses import replace
from datetime import timedelta

import pytest

from knowledge.settings import SETTINGS_PATH
from knowledge.storage.columns import now
from knowledge.storage.repositories import update_repository
from tests.knowledge.labels.project import trust_rules
from tests.support.reports import ANSWERED, SHARDS, SYNC_NORM, UNKNOWN, WISH, traceback
from worker.actions.decisions import save_decision
from worker.actions.log import actions
from worker.queue import kinds

POSTING = r"POST .*/issues/\d+/comments"
OTHER_ERROR = traceback(SYNC_NORM, "paddle/nn/layer/norm.py")
ON_WINDOWS = f"{ANSWERED[1]}\nOS: Windows 11"


@pytest.fixture
def delayed(service, github, project):
    """An issue whose comment waits for another attempt."""
    github.faults.fail(500, on=POSTING)
    opened = project.open_issue(*ANSWERED)
    service.deliver(*github.take_deliveries())
    service.work(["live"])
    assert service.decision(opened.issue).verdict == "waiting" and not opened.issue.bot_comments
    return opened.issue


def carry_on(service):
    service.deliver(*service.github.take_deliveries())
    service.work(["live"])
    service.hurry()
    service.settle()


@pytest.mark.parametrize("settings", ["mode: off", "mode: shadow", "comments: false", "skip: {authors: r*}"])
def test_new_settings_stop_a_delayed_comment(service, project, delayed, settings):
    project.push({SETTINGS_PATH: settings})
    carry_on(service)
    assert (delayed.bot_comments, service.decision(delayed).verdict) == ([], "held")


@pytest.mark.parametrize(("deny", "expected"), [("bug", ["windows"]), ("windows", [])])
def test_new_settings_stop_a_delayed_label(service, github, project, deny, expected):
    project.ensure_label("windows")
    service.request(kinds.SYNC, project)
    trust_rules(service, project)
    github.faults.fail(500, on="POST .*/labels")
    issue = project.open_issue(ANSWERED[0], ON_WINDOWS).issue
    service.deliver(*github.take_deliveries())
    service.work(["live"])
    project.push({SETTINGS_PATH: f"labels: {{deny: {deny}}}"})
    carry_on(service)
    assert [label for label in issue.labels if label == "windows"] == expected


@pytest.mark.parametrize("event", [lambda issue: issue.close(), lambda i: i.comment("/knownfix mute")])
def test_closing_or_muting_stops_a_delayed_comment(service, delayed, event):
    event(delayed)
    carry_on(service)
    assert (delayed.bot_comments, service.decision(delayed).verdict) == ([], "held")


def test_a_comment_that_was_parked_for_weeks_is_not_posted(service, delayed):
    with service.context.engine.begin() as connection:
        connection.execute(actions.update().values(recorded_at=now() - timedelta(days=20)))
    carry_on(service)
    assert not delayed.bot_comments


def test_a_delayed_comment_does_not_quote_what_was_deleted_meanwhile(service, github, project):
    solved = project.open_issue(*UNKNOWN, by="first").issue
    fix = solved.comment("/knownfix answer Run `convert_shards.py --align`, then resume.").comment
    service.settle()
    github.faults.fail(500, on=POSTING)
    opened = project.open_issue("Cannot resume", traceback(SHARDS))
    service.deliver(opened)
    service.work(["live"])
    assert "convert_shards" in service.decision(opened.issue).comment
    fix.delete()
    carry_on(service)
    assert not any("convert_shards" in comment.body for comment in opened.issue.bot_comments)


def test_a_delayed_comment_does_not_offer_what_was_called_wrong_meanwhile(service, answered, delayed):
    answered.comment("/knownfix wrong")
    carry_on(service)
    assert not any(".float()" in comment.body for comment in delayed.bot_comments)


def test_a_refused_comment_does_not_count_as_posted(service, github, project):
    github.faults.fail(403, on=POSTING, message="Resource not accessible by integration")
    issue = project.open_issue(*ANSWERED).issue
    service.settle()
    assert service.decision(issue).verdict == "refused"
    issue.edit(body=f"{issue.body}\n\nAnyone?")
    service.settle()
    assert len(issue.bot_comments) == 1


@pytest.mark.parametrize("change", [lambda issue: issue.edit(*WISH), lambda issue: issue.close()])
def test_a_change_that_arrives_during_triage_counts(service, github, project, change):
    repository = service.repository(project)
    with service.context.engine.begin() as connection:
        update_repository(connection, repository.id, label_names=None)  # so that triage asks for them
    issue = project.open_issue(*ANSWERED).issue
    changes = [change(issue)]

    def meanwhile(request):
        if changes and request.path.endswith("/labels"):
            service.deliver(changes.pop())
            service.work(["live"])

    github.faults.lag(0, on=meanwhile)
    service.deliver(github.take_deliveries()[0])
    service.work(["live"])
    assert not changes and not github.writes


def test_a_comment_that_a_maintainer_asked_for_outlives_an_edit(service, project):
    issue = project.open_issue(*ANSWERED, by="maintainer").issue
    issue.comment("/knownfix triage")
    service.settle()
    (comment,) = issue.bot_comments
    issue.edit(title="My batch fails in Conv2d")
    service.settle()
    assert issue.bot_comments == [comment]


def test_a_posted_comment_can_still_be_withdrawn_in_shadow_mode(service, project, answered):
    project.push({SETTINGS_PATH: "mode: shadow"})
    answered.edit(*WISH)
    service.settle()
    answered.comment("/knownfix wrong")
    service.settle()
    assert not answered.bot_comments


def test_no_run_of_edits_brings_back_a_comment_that_a_person_deleted(service, answered):
    answered.bot_comments[0].delete()
    for title, body in (WISH, ANSWERED):
        answered.edit(title, body)
        service.settle()
    assert not answered.bot_comments
    answered.comment("/knownfix triage")
    service.settle()
    assert len(answered.bot_comments) == 1


def test_a_reporter_cannot_make_the_bot_chatter_by_editing(service, github, answered):
    for title, body in (WISH, ANSWERED) * 12:
        answered.edit(title, body)
        service.settle()
    assert len(github.matching(POSTING)) <= 10


@pytest.mark.system
def test_a_reporter_cannot_use_up_the_writes_by_editing(service, github, answered):
    for body in (OTHER_ERROR, ANSWERED[1]) * 18:
        answered.edit(body=body)
        service.settle()
    assert len(github.writes) <= 31


def test_an_edit_to_an_old_issue_brings_no_label(service, project, answered):
    project.create_label("windows")
    service.settle()
    repository = service.repository(project)
    old = replace(service.decision(answered), decided_at=now() - timedelta(days=60))
    with service.context.engine.begin() as connection:
        save_decision(connection, repository.id, old)
    answered.edit(body=ON_WINDOWS)
    new = project.open_issue(ANSWERED[0], ON_WINDOWS).issue
    service.settle()
    assert ("windows" in new.labels, "windows" in answered.labels) == (True, False)


def test_a_label_decided_in_shadow_mode_does_not_count_as_given(service, project):
    project.create_label("windows")
    project.push({SETTINGS_PATH: "mode: shadow"})
    service.hurry()
    service.settle()
    issue = project.open_issue(ANSWERED[0], ON_WINDOWS).issue
    service.settle()
    project.push({SETTINGS_PATH: "mode: live"})
    issue.edit(title="My batch fails in Conv2d")
    service.settle()
    assert issue.bot_comments and "windows" in issue.labels


def test_a_label_that_a_person_removed_during_an_outage_stays_off(service, github, project):
    github.advance()
    issue = project.open_issue(ANSWERED[0], ON_WINDOWS, labels=["windows"]).issue
    issue.unlabel("windows")
    github.take_deliveries()
    service.request(kinds.SYNC, project)
    assert issue.bot_comments and "windows" not in issue.labels


def test_a_mute_during_an_outage_holds(service, github, project):
    github.advance()
    issue = project.open_issue(*ANSWERED).issue
    issue.comment("/knownfix mute", by="reporter")
    github.take_deliveries()
    service.request(kinds.SYNC, project)
    assert service.stored(issue) and not issue.bot_comments and not issue.labels


def test_a_thumbs_down_does_not_pass_to_the_next_suggestion(service, github, project, answered):
    with github.at(now() - timedelta(seconds=5)):
        answered.bot_comments[0].react("-1", by="maintainer")
    answered.edit(body=OTHER_ERROR)
    service.settle()
    service.request(kinds.FEEDBACK, project)
    following = project.open_issue("Training stops", OTHER_ERROR, by="next").issue
    service.settle()
    assert any("paddlepaddle-gpu" in comment.body for comment in following.bot_comments)
