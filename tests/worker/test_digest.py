import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from werkzeug import Request, Response
from werkzeug.serving import make_server

from knowledge.reports.digest_contents import last_due_week
from knowledge.settings import SETTINGS_PATH, DigestSettings
from knowledge.storage.columns import now
from knowledge.storage.repositories import update_repository
from tests.support.service import Service
from worker.actions.log import add_action, list_actions, update_action
from worker.config import Timing
from worker.queue import kinds
from worker.queue.jobs import enqueue, jobs
from worker.queue.schedule import queue_periodic_jobs

SECRET_PATH = "/services/T0/B0/the-secret-part"


@pytest.fixture
def slack():
    """A webhook that answers with `statuses` in turn, then 200. None is an answer that never comes."""
    finished = threading.Event()

    @Request.application
    def webhook(request):
        status = server.statuses.pop(0) if server.statuses else 200
        if status in (200, None):
            server.messages.append(request.json)
        if status is None:
            finished.wait()
        return Response("ok", status)

    server = make_server("127.0.0.1", 0, webhook, threaded=True)
    server.statuses, server.messages = [], []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    finished.set()
    server.shutdown()


@pytest.fixture
def service(github, tmp_path, slack):
    with Service(
        github, tmp_path, slack_webhook_url=f"http://127.0.0.1:{slack.port}{SECRET_PATH}"
    ) as service:
        yield service


@pytest.fixture
def install(github, service):
    def install(settings="", weeks_ago=0, installed_for=timedelta(days=60), private=False):
        project = github.create_repository(files={SETTINGS_PATH: settings}, private=private)
        week = last_due_week(now(), DigestSettings()).earlier(weeks_ago)
        with github.at(week.start + timedelta(hours=1)):
            project.add_issue("How do I export a model, @maintainer?")
        service.install(project)
        with service.context.engine.begin() as connection:
            update_repository(connection, service.repository(project).id, added_at=now() - installed_for)
        return project

    return install


def tick(service):
    queue_periodic_jobs(service.context)
    service.settle()


def retry(service):
    service.hurry()
    service.settle()


def standing_issues(project):
    return [issue for issue in project.issues.values() if issue.title == "Weekly digest"]


def digests(project):
    return [comment.body for issue in standing_issues(project) for comment in issue.bot_comments]


def test_two_schedulers_and_lost_jobs_send_one_digest(install, service, slack):
    project = install()
    with ThreadPoolExecutor() as pool:
        list(pool.map(queue_periodic_jobs, [service.context] * 4))
    service.settle()
    with service.context.engine.begin() as connection:
        connection.execute(jobs.delete())
    tick(service)
    (digest,) = digests(project)
    assert "Nobody has answered (1)" in digest
    (message,) = slack.messages
    assert "How do I export" in message["blocks"][1]["text"]["text"]
    assert all(block["text"]["verbatim"] for block in message["blocks"])


def test_the_standing_issue_is_reused_and_is_no_part_of_the_history(install, service):
    project = install()
    tick(service)
    (standing,) = standing_issues(project)
    # As if that digest had been the week before's.
    standing.bot_comments[0].body = "An earlier digest"
    with service.context.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE actions SET key = 'earlier' || id")
        connection.execute(jobs.delete())
    tick(service)
    assert (standing_issues(project), len(digests(project))) == ([standing], 2)
    assert (service.stored(standing), service.decision(standing)) == (None, None)


@pytest.mark.parametrize("write", ["issues$", "comments$"])
def test_an_unclear_reply_from_github_doubles_nothing(install, service, github, write):
    project = install()
    github.faults.fail_after_accepting(on=f"^POST /repos/.*/{write}")
    queue_periodic_jobs(service.context)
    service.work()
    assert service.failures()
    retry(service)
    assert (len(standing_issues(project)), len(digests(project))) == (1, 1)


@pytest.mark.parametrize(
    "case",
    [{"settings": "mode: off"}, {"settings": "digest: false"}, {"weeks_ago": 2}],
    ids=["off", "disabled", "an empty week"],
)
def test_nothing_is_sent(install, service, github, slack, case):
    install(**case)
    tick(service)
    assert (github.writes, slack.messages, service.read(list_actions)) == ([], [], [])


def test_installing_brings_no_digest_of_a_week_that_was_due_before(install, service, github):
    install(installed_for=now() - last_due_week(now(), DigestSettings()).due - timedelta(hours=2))
    tick(service)
    assert github.writes == []


def test_shadow_mode_logs_it_and_sends_nothing(install, service, github, slack):
    install("mode: shadow")
    tick(service)
    assert [action.state for action in service.read(list_actions)] == ["shadow", "shadow"]
    assert (github.writes, slack.messages) == ([], [])


def test_after_downtime_it_waits_for_the_history_to_catch_up(install, service):
    project = install()
    with service.context.engine.begin() as connection:
        update_repository(connection, service.repository(project).id, synced_at=now() - timedelta(days=20))
    tick(service)
    assert digests(project) == []
    service.request(kinds.SYNC, project)
    tick(service)
    assert len(digests(project)) == 1


def test_slack_is_tried_again_after_a_refusal_and_its_address_stays_secret(install, service, slack):
    project = install()
    slack.statuses.append(429)
    queue_periodic_jobs(service.context)
    service.work()
    assert list(service.failures().values()) == ["SlackError: Slack answered 429 TOO MANY REQUESTS"]
    retry(service)
    assert (len(slack.messages), len(digests(project))) == (1, 1)


def test_slack_gets_no_digest_that_is_a_week_old(install, service, slack):
    install()
    slack.statuses.append(500)
    queue_periodic_jobs(service.context)
    service.work()
    (message,) = service.read(list_actions, kind="SendToSlack")
    with service.context.engine.begin() as connection:
        update_action(connection, message.id, recorded_at=now() - timedelta(days=8))
    retry(service)
    assert slack.messages == []


def test_slack_is_not_tried_again_after_silence(install, service, slack, monkeypatch, caplog):
    impatient = service.context.config.model_copy(update={"timing": Timing(http_timeout=1)})
    monkeypatch.setattr(service.context, "config", impatient)
    install()
    slack.statuses.append(None)
    queue_periodic_jobs(service.context)
    service.work()
    retry(service)
    assert len(slack.messages) == 1
    assert not [r for r in caplog.records if r.name != "werkzeug" and SECRET_PATH in caplog.handler.format(r)]


@pytest.mark.parametrize(
    ("private", "settings", "sent"),
    [
        (True, "", 0),
        (True, "digest:\n  slack:", 0),
        (True, "digest: {slack: true}", 1),
        (False, "digest: {slack: false}", 0),
    ],
)
def test_a_private_repository_must_opt_in_to_slack(install, service, slack, private, settings, sent):
    project = install(settings, private=private)
    tick(service)
    assert (len(digests(project)), len(slack.messages)) == (1, sent)
    assert len(service.read(list_actions, kind="SendToSlack")) == sent


@pytest.mark.parametrize(
    ("private", "before", "after"),
    [
        (True, "", ""),
        (True, "digest: {slack: true}", "digest: {day: monday}"),
        (False, "", "digest: false"),
        (False, "", "mode: shadow"),
    ],
    ids=["turned private", "opted out", "disabled", "shadow"],
)
def test_a_waiting_message_obeys_changes_that_no_webhook_told_of(
    install, service, github, slack, private, before, after
):
    project = install(before)
    slack.statuses.append(429)
    queue_periodic_jobs(service.context)
    service.work()
    project.turn_private(private)
    project.push({SETTINGS_PATH: after})
    github.take_deliveries()
    retry(service)
    (message,) = service.read(list_actions, kind="SendToSlack")
    assert (message.state, slack.messages) == ("skipped", [])


@pytest.mark.parametrize(("private", "sent"), [(True, 0), (False, 1)])
def test_a_message_queued_by_the_first_release_is_checked_too(install, service, slack, private, sent):
    repository = service.repository(install(private=private))
    with service.context.engine.begin() as connection:
        action = add_action(
            connection,
            repository_id=repository.id,
            key="digest:2026-W01:slack",
            kind="SendToSlack",
            payload='{"number":null,"slot":null,"blocks":["The week"]}',
            state="pending",
        )
        enqueue(connection, kinds.ACTION, action, {"id": action}, repository_id=repository.id)
    service.settle()
    assert len(slack.messages) == sent


def test_the_command_answers_with_the_last_seven_days(install, service, slack):
    project = install(weeks_ago=3)
    issue = project.open_issue("Is there a Docker image?").issue
    issue.comment("/knownfix digest", by="stranger")
    service.settle()
    assert issue.bot_comments == []
    issue.comment("/knownfix digest")
    service.settle()
    (reply,) = issue.bot_comments
    assert "1 issue opened" in reply.body
    assert (standing_issues(project), slack.messages) == ([], [])
