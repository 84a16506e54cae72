import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from knowledge.progress import no_progress
from knowledge.storage.issues import count_issues
from worker.config import Config
from worker.context import Context
from worker.sync.rounds import sync_by_token

KNOWNFIX = Path(sys.executable).with_name("knownfix")


@pytest.fixture
def knownfix(github, tmp_path):
    def run(*arguments, token=github.token, stdin=""):
        settings = {"KNOWNFIX_HOME": str(tmp_path), "GITHUB_API_URL": github.api_url, "GITHUB_TOKEN": token}
        environment = os.environ | settings | {"DATABASE_URL": ""}
        return subprocess.run(
            [KNOWNFIX, *arguments], env=environment, input=stdin, capture_output=True, text=True
        )

    return run


def test_a_synced_history_answers_a_new_report(github, project, knownfix):
    project.add_issue(
        "Checkpoint will not load", "KeyError: 'rotary_scale' when loading the checkpoint"
    ).close()
    project.add_issue("Add a dark theme to the website")

    synced = knownfix("sync", project.name)
    report = json.dumps({"title": "Loading fails", "body": "KeyError: 'rotary_scale'"})
    triaged = knownfix("triage", "-", "--repo", project.name, "--json", stdin=report)

    assert synced.stdout == "example/project now has 2 issues.\n"
    assert "issues: 2 of 2" in synced.stderr
    assert json.loads(triaged.stdout)["similar"][0]["number"] == 1
    assert not github.writes and not github.matching("/app")


@pytest.mark.parametrize(
    ("name", "token", "cause"),
    [
        ("example/project", "", "set GITHUB_TOKEN"),
        ("example/project", "expired", "Bad credentials"),
        ("example/missing", None, "example/missing does not exist"),
    ],
)
def test_a_failure_names_its_cause(github, project, knownfix, name, token, cause):
    failed = knownfix("sync", name, token=github.token if token is None else token)
    assert failed.returncode == 1
    assert cause in failed.stderr and "Traceback" not in failed.stderr


def test_rate_limits_and_outages_are_waited_out(github, project, tmp_path):
    project.add_issue("It crashes")
    context = Context(Config(home=tmp_path, GITHUB_API_URL=github.api_url, DATABASE_URL=None))
    github.faults.limit_secondary(429, retry_after=1, on="/labels")
    github.faults.fail(502, on="/labels|/graphql", times=2)
    told = []

    repository = sync_by_token(context, "Example/Project", github.token, no_progress, told.append)

    assert "rate limit" in told[0] and "502" in told[1]
    assert (repository.name, repository.private, repository.active) == (project.name, False, False)
    with context.engine.connect() as connection:
        assert count_issues(connection, repository.id) == 1


def test_it_names_what_it_stepped_over_and_what_it_set_aside(github, project, knownfix):
    project.add_issue("It crashes")
    github.faults.break_item(project.add_issue("It hangs"))
    knownfix("import", "-", "--repo", project.name, stdin=json.dumps({"number": 1, "title": "Another's"}))

    synced = knownfix("sync", project.name)

    assert (synced.returncode, synced.stdout) == (0, "example/project now has 1 issues.\n")
    assert "GitHub fails on: #2" in synced.stderr and "kept as example/project-imported-1" in synced.stderr
