import json

import pytest

from tests.knowledge.reports.test_backtest import history, home
from tests.support.command_line import run_knownfix

__all__ = ["history", "home"]


@pytest.fixture
def backtest(home, monkeypatch):
    monkeypatch.chdir(home)
    return lambda *options: run_knownfix("backtest", *options, KNOWNFIX_HOME=home, DATABASE_URL="")


def test_it_writes_both_files_and_sums_up(backtest, history, home):
    run = backtest("--repo", "example/project", "--last", "11", "--raw-embedder", history.embedder.name)
    assert "replayed 11 of 80 issues" in run.stdout
    assert "Replaying: 11 of 11" in run.stderr
    assert "<svg" in (home / "backtest-example-project.html").read_text()
    assert json.loads((home / "backtest-example-project.json").read_text())["spoke"] == {
        "count": 1,
        "total": 11,
    }


def test_it_takes_a_settings_file(backtest, history, home):
    (home / "strict.yml").write_text("labels:\n  precision: 0.97\n")
    run = backtest(
        "--repo",
        "example/project",
        "--last",
        "1",
        "--settings",
        "strict.yml",
        "--json",
        "--raw-embedder",
        history.embedder.name,
    )
    assert json.loads(run.stdout)["target_precision"] == 0.97


def test_it_refuses_before_it_works(backtest, history, home):
    assert "nothing is stored for no/such" in backtest("--repo", "no/such").stderr
    run = backtest("--repo", "example/project", "--out", "knownfix.db/reports")
    assert run.returncode == 1
    assert "knownfix.db/reports" in run.stderr
    assert "Replaying" not in run.stderr
