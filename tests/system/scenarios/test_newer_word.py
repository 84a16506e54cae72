"""A maintainer's latest word holds, however late an earlier one is carried out, and reaches no further."""

import math
from dataclasses import replace
from datetime import timedelta

import pytest

from knowledge.storage.columns import now
from tests.support.reports import ANSWERED, SYNC_NORM, UNKNOWN, WISH, traceback
from tests.worker.actions.test_performing import work_with_retries
from tests.worker.answers.test_feedback import is_still_offered
from worker.actions.decisions import save_decision
from worker.queue import kinds

LABEL = "needs: info"
OTHER_ERROR = traceback(SYNC_NORM, "paddle/nn/layer/norm.py")


@pytest.fixture
def issue(service, project):
    issue = project.open_issue(*WISH).issue
    service.settle()
    return issue


@pytest.fixture
def say(service, github):
    """Gives a command and works, but leaves what fails for `catch_up`."""

    def say(issue, command):
        comment = issue.comment(f"/knownfix {command}").comment
        service.deliver(*github.take_deliveries())
        service.work(["live"])
        return comment

    return say


def catch_up(service):
    for _ in range(2):
        service.hurry()
        service.work(["live"])
    service.settle()


@pytest.mark.parametrize("failing", ["POST .*/labels", "GET .*/permission"])
def test_a_retried_label_yields_to_a_later_unlabel(service, github, issue, say, failing):
    github.faults.fail(502, on=failing)
    first = say(issue, f"label {LABEL}")
    say(issue, f"unlabel {LABEL}")
    catch_up(service)
    assert (LABEL in issue.labels, first.reactions) == (False, [])


def test_a_retried_unlabel_yields_to_a_later_label(service, github, issue, say):
    issue.label(LABEL)
    github.faults.fail(502, on="DELETE .*/labels")
    say(issue, f"unlabel {LABEL}")
    say(issue, f"label {LABEL}")
    catch_up(service)
    assert LABEL in issue.labels


@pytest.mark.parametrize(
    ("command", "undo", "is_undone"),
    [
        (f"label {LABEL}", lambda issue: issue.unlabel(LABEL), lambda issue: LABEL not in issue.labels),
        ("unlabel module: cuda", lambda i: i.label("module: cuda"), lambda i: "module: cuda" in i.labels),
        ("duplicate #1", lambda issue: issue.reopen(), lambda issue: issue.state == "open"),
        ("triage", lambda issue: issue.bot_comments[0].delete(), lambda issue: not issue.bot_comments),
    ],
)
def test_a_retry_yields_to_what_a_person_did_on_github(
    service, github, project, say, command, undo, is_undone
):
    project.open_issue(*UNKNOWN)
    issue = project.open_issue(*ANSWERED, by="maintainer", labels=["module: cuda"]).issue
    service.settle()
    github.faults.fail_after_accepting(502)
    say(issue, command)
    assert not is_undone(issue)
    undo(issue)
    github.take_deliveries()  # the retry may overtake them
    catch_up(service)
    assert is_undone(issue)


def test_a_label_can_be_asked_for_after_a_removal(service, github, issue, say):
    issue.label(LABEL)
    issue.unlabel(LABEL)
    github.advance(2)
    github.faults.fail(502, on="POST .*/labels")
    command = say(issue, f"label {LABEL}")
    catch_up(service)
    assert (LABEL in issue.labels, [reaction.content for reaction in command.reactions]) == (True, ["+1"])


@pytest.mark.parametrize("times", [1, 2])
def test_right_takes_back_wrong(service, project, answered, say, times):
    for _ in range(times):
        say(answered, "wrong")
    assert not answered.bot_comments
    say(answered, "right")
    assert ".float()" in answered.bot_comments[0].body
    assert is_still_offered(service, project)


@pytest.mark.parametrize(("late", "later"), [("wrong", "right"), ("right", "wrong"), ("triage", "wrong")])
def test_a_late_command_yields_to_a_later_one(service, github, project, answered, say, late, later):
    github.faults.fail(502, on="GET .*/permission")
    say(answered, late)
    say(answered, later)
    catch_up(service)
    assert bool(answered.bot_comments) == is_still_offered(service, project) == (later == "right")


def test_a_late_wrong_means_the_answer_that_its_author_saw(service, github, project, answered):
    with github.at(now()):
        late = answered.comment("/knownfix wrong")
    github.take_deliveries()
    github.faults.fail(403, on="PATCH")
    answered.edit(body=OTHER_ERROR)
    service.settle()
    service.deliver(late)
    other = project.open_issue("Training stops", OTHER_ERROR, by="other").issue
    service.settle()
    assert "paddlepaddle-gpu" in other.bot_comments[0].body
    assert not is_still_offered(service, project)


def test_a_retried_answer_yields_to_a_later_mute(service, github, project, say):
    issue = project.add_issue(*ANSWERED)
    github.faults.fail(502, on="POST .*/comments$")
    say(issue, "triage")
    say(issue, "mute")
    catch_up(service)
    assert not issue.bot_comments


def test_only_the_team_unmutes(service, answered, say):
    say(answered, "mute")
    answered.comment("/knownfix unmute", by="reporter")
    answered.edit(body=OTHER_ERROR)
    service.settle()
    assert ".float()" in answered.bot_comments[0].body
    say(answered, "unmute")
    assert "paddlepaddle-gpu" in answered.bot_comments[0].body


@pytest.fixture
def voted_down(service, github, project, answered):
    (comment,) = answered.bot_comments
    with github.at(now() - timedelta(seconds=5)):
        comment.react("-1", by="maintainer")
    service.request(kinds.FEEDBACK, project)
    assert not is_still_offered(service, project)
    return comment


def age(service, issue, days):
    old = replace(service.decision(issue), decided_at=now() - timedelta(days=days))
    repository = service.repository(issue.repository)
    with service.context.engine.begin() as connection:
        save_decision(connection, repository.id, old)


@pytest.mark.parametrize(("instead", "days"), [(["+1"], 0), ([], 0), ([], 200)])
def test_a_thumbs_down_can_be_taken_back(service, project, answered, voted_down, instead, days):
    age(service, answered, days)
    voted_down.reactions.clear()
    for content in instead:
        voted_down.react(content, by="maintainer")
    service.request(kinds.FEEDBACK, project)
    assert is_still_offered(service, project)


@pytest.mark.parametrize(
    "change", [lambda service, issue: age(service, issue, 200), lambda _, issue: issue.edit(body=OTHER_ERROR)]
)
def test_a_thumbs_down_outlasts_time_and_edits(service, project, answered, voted_down, change):
    change(service, answered)
    service.settle()
    service.request(kinds.FEEDBACK, project)
    assert not is_still_offered(service, project)


def test_right_outranks_a_thumbs_down_that_stays(service, project, answered, voted_down, say):
    say(answered, "right")
    service.request(kinds.FEEDBACK, project)
    assert is_still_offered(service, project)


@pytest.mark.parametrize("is_read", [False, True])
def test_right_outranks_only_the_thumbs_down_before_it(service, github, project, answered, say, is_read):
    (comment,) = answered.bot_comments
    comment.react("-1", by="maintainer")
    if is_read:
        service.request(kinds.FEEDBACK, project)
    say(answered, "right")
    service.request(kinds.FEEDBACK, project)
    assert is_still_offered(service, project)
    github.advance(2)
    comment.react("-1", by="triager")
    service.request(kinds.FEEDBACK, project)
    assert not is_still_offered(service, project)


def test_right_brings_back_an_answer_that_a_thumbs_down_removed(service, answered, voted_down, say):
    answered.edit(body=f"{answered.body}\n\nThanks!")
    service.settle()
    assert not answered.bot_comments
    say(answered, "right")
    assert ".float()" in answered.bot_comments[0].body


def test_a_waiting_answer_yields_to_a_thumbs_down(service, github, project, answered):
    github.faults.fail(502, on="POST .*/comments$", times=math.inf)
    waiting = project.open_issue(*ANSWERED, by="second").issue
    answered.bot_comments[0].react("-1", by="maintainer")
    work_with_retries(service, 1)
    repository = service.repository(project)
    with service.context.engine.begin() as connection:
        kinds.request_job(connection, kinds.FEEDBACK, repository.id)
    service.work()
    github.faults.clear()
    catch_up(service)
    assert not any(".float()" in comment.body for comment in waiting.bot_comments)


def test_reactions_do_not_lift_a_wrong(service, project, answered, voted_down, say):
    say(answered, "wrong")
    service.request(kinds.FEEDBACK, project)
    assert not is_still_offered(service, project)
