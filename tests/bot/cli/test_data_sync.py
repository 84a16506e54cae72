import json

import pytest

from tests.support.command_line import run_knownfix


@pytest.fixture
def project(github):
    return github.create_repository(labels=["bug"])


@pytest.fixture
def knownfix(github, tmp_path):
    def run(*arguments, token=github.token, stdin=""):
        settings = {"GITHUB_API_URL": github.api_url, "GITHUB_TOKEN": token, "DATABASE_URL": ""}
        return run_knownfix(*arguments, stdin=stdin, KNOWNFIX_HOME=tmp_path, **settings)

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


def test_it_names_what_it_stepped_over_and_what_it_set_aside(github, project, knownfix):
    project.add_issue("It crashes")
    github.faults.break_item(project.add_issue("It hangs"))
    knownfix("import", "-", "--repo", project.name, stdin=json.dumps({"number": 1, "title": "Another's"}))

    synced = knownfix("sync", project.name)

    assert (synced.returncode, synced.stdout) == (0, "example/project now has 1 issues.\n")
    assert "GitHub fails on: #2" in synced.stderr and "kept as example/project-imported-1" in synced.stderr
