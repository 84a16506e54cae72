import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.cli.terminal import CommandError
from tests.knowledge.reports.stories import SHARD_REPORT, issue, stored


@pytest.fixture
def knownfix(engine, repository, tmp_path):
    def knownfix(command, *options):
        environment = {"KNOWNFIX_HOME": str(tmp_path), "DATABASE_URL": None}
        return CliRunner().invoke(app, [command, "--repo", repository.name, *options], env=environment)

    return knownfix


@pytest.fixture
def history(engine, repository):
    stored(engine, repository, [issue(n, 7 * n - 14, "It crashes", SHARD_REPORT) for n in (1, 2)])


@pytest.mark.parametrize("options", [(), ("--week", "2026-03-05"), ("--week", "2026-w10")])
def test_a_week_by_a_day_by_its_number_or_by_default(knownfix, history, options):
    printed = knownfix("digest", *options).stdout
    assert printed.startswith("## Digest of example/project, 2026-03-02 to 2026-03-08")
    assert "/knownfix duplicate #1" in printed


def test_html(knownfix, history):
    printed = knownfix("digest", "--format", "html").stdout
    assert printed.startswith("<!doctype html>")
    assert "<h3>Likely duplicates (1)</h3>" in printed


def test_an_empty_week_says_where_to_look(knownfix, history):
    assert "The newest issue is from 2026-03-02" in knownfix("digest", "--week", "2020-01-01").stderr


@pytest.mark.parametrize("week", ["last", "2026-W60", "0001-01-01"])
def test_a_bad_week_is_named(knownfix, week):
    result = knownfix("digest", "--week", week)
    assert result.exit_code == 2
    assert week in result.stderr


def test_a_history_without_dates_is_refused(knownfix):
    with pytest.raises(CommandError, match="has a date"):
        raise knownfix("digest").exception
