"""The way through GitHub Actions. The test plays the runner, by the shipped workflow's own step."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support import programs
from tests.support.deployment import KNOWNFIX
from tests.support.fake_github import FakeGitHub
from tests.support.fake_github.shapes import actions as shapes
from tests.support.fake_github.workflow_run import WorkflowRun
from tests.support.service import Service
from tests.worker.repro.hosts import WORKFLOW, ask, status, toy_project
from worker.repro.via_actions import RUN_DETAILS

pytestmark = pytest.mark.system

DEFINITION = yaml.safe_load(WORKFLOW.read_text())
RUNNING, UPLOADING = DEFINITION["jobs"]["repro"]["steps"]


def with_workflow(service):
    return toy_project(service, {f".github/workflows/{WORKFLOW.name}": WORKFLOW.read_text()}, via="actions")


def play(run, folder):
    def filled(text):
        text = text.replace("${{ runner.temp }}", str(folder))
        return re.sub(r"\$\{\{ inputs\.(\w+) }}", lambda found: run.inputs[found[1]], text)

    variables = os.environ | {name: filled(value) for name, value in RUNNING["env"].items()}
    variables |= {"RUNNER_TEMP": str(folder), "KNOWNFIX_RUNNER_PACKAGES": "toy"}
    variables["PATH"] = f"{Path(KNOWNFIX).parent}:{variables['PATH']}"
    step = subprocess.run(
        ["bash", "-ec", filled(RUNNING["run"])], env=variables, capture_output=True, text=True
    )
    assert (step.returncode, step.stdout, step.stderr) == (0, "", "")
    result = Path(filled(UPLOADING["with"]["path"]))
    run.complete(artifacts={UPLOADING["with"]["name"]: {result.name: result.read_text()}})


@pytest.mark.parametrize("enterprise", [False, True], ids=["run named at once", "run found by title"])
def test_the_workflow_is_dispatched_and_its_result_collected(toy_index, tmp_path, enterprise):
    script = f"import toy\nprint('::error::\"; touch {tmp_path}/ran; $(touch {tmp_path}/ran)')\ntoy.add(1, 2)"
    with FakeGitHub(enterprise) as github, Service(github, tmp_path) as service:
        project = with_workflow(service)
        github.faults.fail(
            422,
            on=lambda request: enterprise and "return_run_details" in (request.json or {}),
            message='Invalid request.\n\n"return_run_details" is not a permitted key.',
        )
        issue = ask(service, project, f"/knownfix repro\n```python\n{script}\n```")
        status(service, issue, "queued")
        (run,) = project.runs
        assert run.inputs["label"] == "knownfix-cpu"
        run.start()
        status(service, issue, "running")
        play(run, tmp_path)
        body = status(service, issue, "done")
    assert (
        "| 1.4 (reported) | Reproduced" in body and "| 1.8 (latest installable) | Ran without error" in body
    )
    assert not (tmp_path / "ran").exists()


def test_an_unclear_answer_dispatches_no_second_run(service):
    project = with_workflow(service)
    service.github.faults.fail_after_accepting(on="POST .*/dispatches")
    project.add_issue("It fails").comment("/knownfix repro --gpu h100\n```python\nprint(1)\n```")
    service.deliver(*service.github.take_deliveries())
    service.work()
    assert service.failures()
    service.hurry()
    service.settle()
    assert [run.inputs["label"] for run in project.runs] == ["knownfix-h100"]


@pytest.mark.parametrize(
    ("conclusion", "files", "words"),
    [
        ("failure", None, "ended without a result: failure"),
        ("success", {"other.json": "{}"}, "result cannot be read"),
        ("success", {"result.json": "{}" + " " * 5_000_000}, "result cannot be read"),
    ],
)
def test_a_run_without_a_sound_result_is_told(service, conclusion, files, words):
    project = with_workflow(service)
    issue = ask(service, project)
    project.runs[0].complete(conclusion, files and {"knownfix-result": files})
    assert status(service, issue, words)


def test_a_run_that_nobody_takes_is_cancelled(github, tmp_path):
    with Service(github, tmp_path, repro_wait_seconds=1) as service:
        project = with_workflow(service)
        assert status(service, ask(service, project), "No runner took the job")
    assert project.runs[0].conclusion == "cancelled"


def test_a_missing_workflow_is_told(service):
    issue = ask(service, toy_project(service, via="actions"))
    assert status(service, issue, "`knownfix-repro.yml` could not be started")


def test_the_job_has_no_secrets_and_no_input_in_a_shell_line():
    assert DEFINITION["permissions"] == {}
    assert "${{" not in RUNNING["run"]
    assert not re.search(r"\{\{\s*(secrets|github)\.", WORKFLOW.read_text())


def test_the_workflow_passes_actionlint():
    linted = subprocess.run([programs.require("actionlint"), WORKFLOW], capture_output=True, text=True)
    assert linted.returncode == 0, linted.stdout + linted.stderr


def test_a_forks_run_under_the_jobs_title_is_not_taken_for_it(tmp_path, monkeypatch):
    with FakeGitHub(enterprise=True) as github, Service(github, tmp_path) as service:
        project = with_workflow(service)
        github.faults.fail(
            422, on=lambda request: RUN_DETAILS in (request.json or {}), message=f"{RUN_DETAILS} is no key."
        )
        issue = ask(service, project)
        (ours,) = project.runs
        forks, shape = WorkflowRun(project, ours.path, ours.ref, ours.inputs), shapes.run
        monkeypatch.setattr(
            shapes, "run", lambda run: shape(run) | {"event": "pull_request"} if run is forks else shape(run)
        )
        forks.complete(artifacts={"knownfix-result": {"result.json": '{"problem": "forged"}'}})
        ours.start()
        assert status(service, issue, "running")
