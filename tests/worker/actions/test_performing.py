import pytest

from tests.support.reports import ANSWERED
from worker.actions.action import record
from worker.actions.comments import SetComment
from worker.actions.issues import AddLabels
from worker.actions.log import list_actions
from worker.queue.jobs import MAX_ATTEMPTS, retry_parked, troubled_jobs

POSTING = r"POST .*/issues/\d+/comments"


def work_with_retries(service, rounds=3):
    service.deliver(*service.github.take_deliveries())
    for _ in range(rounds):
        service.hurry()
        service.work(["live"])


def log_action(service, project, key, action):
    repository = service.repository(project)
    with service.context.engine.begin() as connection:
        record(connection, repository, key, action)


@pytest.mark.parametrize("fault", ["fail", "fail_after_accepting"])
def test_an_unclear_reply_leads_to_exactly_one_comment(service, github, project, fault):
    getattr(github.faults, fault)(502, on=POSTING)
    issue = project.open_issue(*ANSWERED).issue
    work_with_retries(service)
    assert len(issue.bot_comments) == 1
    assert [action.state for action in service.read(list_actions, slot="answer")] == ["done"]


def test_a_forged_marker_is_not_taken_for_our_comment(service, project):
    issue = project.open_issue(*ANSWERED).issue
    forged = issue.add_comment("Mine <!-- knownfix:answer -->", by="stranger")
    service.settle()
    assert len(issue.bot_comments) == 1 and forged.body.startswith("Mine")


def test_a_write_follows_a_rename_that_we_have_not_heard_of(service, github, project):
    opened = project.open_issue(*ANSWERED)
    project.rename("renamed")
    service.deliver(opened)
    service.work(["live"])
    assert len(opened.issue.bot_comments) == 1
    assert any(request.status == 307 for request in github.writes)


def test_a_rate_limit_reschedules_and_is_no_failure(service, github, project):
    github.faults.limit_secondary(retry_after=600, on=POSTING)
    issue = project.open_issue(*ANSWERED).issue
    service.settle()
    (waiting, *_) = service.read(troubled_jobs, 10)
    assert (waiting.state, "rate limit" in waiting.error, issue.bot_comments) == ("waiting", True, [])


def test_writes_stay_under_eighty_a_minute(service, github, project):
    issue = project.add_issue("Busy")
    for n in range(90):
        log_action(service, project, f"test:{n}", SetComment(number=issue.number, slot=f"s{n}", body="Hello"))
    service.work(["live"])
    first = github.writes[0].at
    assert 0 < sum(write.at - first <= 60 for write in github.writes) < 80
    assert len(service.read(list_actions, state="pending")) == 90 - len(github.writes)


def test_an_expired_token_is_replaced(service, github, project):
    github.world.tokens.clear()
    issue = project.open_issue(*ANSWERED).issue
    work_with_retries(service)
    assert len(issue.bot_comments) == 1


def test_a_refusal_is_recorded_and_not_repeated(service, github, project):
    github.faults.fail(403, on=POSTING, message="Unable to create comment because issue is locked.")
    project.open_issue(*ANSWERED)
    work_with_retries(service)
    (action,) = service.read(list_actions, slot="answer")
    assert (action.state, "locked" in action.remark, len(github.matching(POSTING))) == ("refused", True, 1)


def test_work_that_keeps_failing_is_parked_and_can_be_retried(service, github, project):
    github.faults.fail(500, on=POSTING, times=MAX_ATTEMPTS)
    issue = project.open_issue(*ANSWERED).issue
    work_with_retries(service, MAX_ATTEMPTS + 1)
    (parked,) = service.read(troubled_jobs, 10)
    assert (parked.state, "500" in parked.error) == ("parked", True)
    with service.context.engine.begin() as connection:
        assert retry_parked(connection, parked.key) == 1
    service.settle()
    assert len(issue.bot_comments) == 1


def test_a_label_is_never_created_nor_put_back(service, project):
    issue = project.open_issue("Something").issue
    log_action(service, project, "first", AddLabels(number=issue.number, labels=("module: cuda", "unknown")))
    service.settle()
    assert issue.labels == ["module: cuda"] and "unknown" not in project.labels
    issue.unlabel("module: cuda")
    service.settle()
    log_action(service, project, "second", AddLabels(number=issue.number, labels=("module: cuda",)))
    service.settle()
    assert issue.labels == []


def test_too_quickly_is_a_rate_limit_and_no_refusal(service, github, project):
    github.faults.fail(422, on=POSTING, message="Validation Failed: was submitted too quickly")
    project.open_issue(*ANSWERED)
    service.settle()
    assert [action.state for action in service.read(list_actions, slot="answer")] == ["pending"]
