from datetime import timedelta

import pytest

from classifier.issue_json import IssueJson
from knowledge.settings import SETTINGS_PATH
from knowledge.storage.columns import now
from knowledge.storage.issues import count_issues
from knowledge.storage.repositories import ensure_by_name, list_repositories
from tests.support.reports import ANSWERED, HISTORY, SHARDS, SYNC_NORM, UNKNOWN, WISH, traceback
from tests.support.service import Service
from worker.queue.jobs import troubled_jobs
from worker.threads import merge_threads


def test_a_known_error_gets_one_comment_and_a_wish_none(service, project, answered):
    wish = project.open_issue(*WISH).issue
    service.settle()
    assert ".float()" in answered.bot_comments[0].body
    assert (wish.bot_comments, service.decision(wish).verdict) == ([], "silent")


def test_an_edit_updates_the_same_comment(service, answered):
    (comment,) = answered.bot_comments
    answered.edit(body=traceback(SYNC_NORM, "paddle/nn/layer/norm.py"))
    service.settle()
    assert answered.bot_comments == [comment]
    assert "paddlepaddle-gpu" in comment.body


def test_an_edit_that_changes_nothing_writes_nothing(service, github, answered):
    before = len(github.writes)
    answered.edit(body=f"{answered.body}\n\nThanks!")
    service.settle()
    assert len(github.writes) == before


def test_a_comment_that_no_longer_applies_is_taken_back(service, answered):
    answered.edit(*WISH)
    service.settle()
    assert not answered.bot_comments


def test_a_comment_that_a_person_deleted_stays_deleted(service, answered):
    answered.bot_comments[0].delete()
    answered.edit(body=traceback(SYNC_NORM, "paddle/nn/layer/norm.py"))
    service.settle()
    assert not answered.bot_comments


def test_history_is_read_in_silence(service, github):
    project = github.create_repository()
    with github.at(now() - timedelta(hours=1)):
        old = project.add_issue(*ANSWERED)
    service.install(project)
    old.edit(body=f"{old.body}\n\nStill here.")
    service.settle()
    assert service.stored(old) and not github.writes


def test_a_history_imported_by_name_is_adopted(service, github):
    with service.context.engine.begin() as connection:
        imported = ensure_by_name(connection, "Example/Project")
        merge_threads(connection, imported.id, [IssueJson.model_validate(t).to_issue() for t in HISTORY])
    project = github.create_repository("example/project")
    service.deliver(github.install(project))
    service.work(["live"])
    (repository,) = service.read(list_repositories)
    assert (repository.id, repository.github_id) == (imported.id, project.id)
    assert service.read(count_issues, repository.id) == len(HISTORY)


@pytest.mark.parametrize(
    ("settings", "verdict"),
    [
        ("mode: shadow", "shadow"),
        ("comments: false", "held"),
        ("skip: {authors: [Report*]}", "skipped"),
        ("skip: {labels: bug}", "skipped"),
        ("mode: [broken", "shadow"),
        ("mode: off", None),
    ],
)
def test_settings_keep_the_comment_back(service, github, settings, verdict):
    project = github.create_repository(files={SETTINGS_PATH: settings})
    github.install(project)
    issue = project.open_issue(*ANSWERED, labels=["bug"]).issue
    service.settle()
    decision = service.decision(issue)
    assert (decision and decision.verdict, github.writes) == (verdict, [])


def test_the_file_may_end_in_yaml(service, github, project):
    project.push({".github/knownfix.yaml": "mode: shadow"})
    issue = project.open_issue(*ANSWERED).issue
    service.settle()
    assert (service.decision(issue).verdict, github.writes) == ("shadow", [])


def test_a_broken_file_keeps_the_last_good_settings_and_names_its_line(service, project):
    project.push({SETTINGS_PATH: "skip:\n  authors: noisy\n"})
    project.open_issue(*WISH)
    service.settle()
    project.push({SETTINGS_PATH: "mode: live\nskip:\n  author: noisy\n"})
    skipped, answered = (project.open_issue(*ANSWERED, by=login).issue for login in ("noisy", "quiet"))
    service.settle()
    assert (len(skipped.bot_comments), len(answered.bot_comments)) == (0, 1)
    assert service.repository(project).settings_error.startswith("line 3:")


def test_a_broken_file_is_noticed_without_waiting_for_an_issue(service, project):
    project.push({SETTINGS_PATH: "mode: loud\n"})
    service.settle()
    service.hurry()
    service.settle()
    assert service.repository(project).settings_error.startswith("line 1:")


def test_one_author_gets_ten_comments_an_hour(service, project):
    flood = [project.open_issue(*ANSWERED, by="flooder").issue for _ in range(13)]
    other = project.open_issue(*ANSWERED, by="somebody").issue
    service.settle()
    assert sum(len(issue.bot_comments) for issue in flood) == 10
    assert other.bot_comments


def test_the_release_that_holds_the_fix_is_asked_of_github(service, github):
    project = github.create_repository("example/torch", files={"README.md": "Hello"})
    with github.at(now() - timedelta(days=9)):
        project.publish_release("v2.3.0")
        fixed = project.add_issue(*UNKNOWN, by="first")
        github.advance(86400)
        fixed.close_by_pull_request()
        github.advance(86400)
        project.publish_release("v2.4.1")
    service.install(project)
    issue = project.open_issue("Cannot resume", traceback(SHARDS) + "torch 2.3.0").issue
    service.settle()
    assert github.matching("GET .*/compare/")
    assert "2.4.1" in issue.bot_comments[0].body and "2.3.0" in issue.bot_comments[0].body


def test_without_its_model_the_worker_is_loud_and_keeps_the_issue(github, tmp_path, caplog):
    project = github.create_repository()
    github.install(project)
    issue = project.open_issue(*ANSWERED).issue
    (tmp_path / "empty").mkdir()
    with Service(github, tmp_path, embedder=str(tmp_path / "empty")) as service:
        for _ in range(20):
            service.hurry()
            service.settle()
        assert {job.state for job in service.read(troubled_jobs, 10)} == {"waiting"}
    assert any(r.levelname == "CRITICAL" and "knownfix doctor" in r.message for r in caplog.records)
    with Service(github, tmp_path) as service:
        service.hurry()
        service.settle()
    assert len(issue.bot_comments) == 1
