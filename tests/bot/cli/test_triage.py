import json

import pytest
from typer.testing import CliRunner

from bot.cli.main import app, explain
from tests.knowledge.reports.histories import day, shard_report, solved, stored

OUT_OF_MEMORY = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"


@pytest.fixture
def triage(tmp_path):
    def triage(record, *options):
        (tmp_path / "issue.json").write_text(json.dumps(record))
        arguments = ["triage", str(tmp_path / "issue.json"), "--json", *map(str, options)]
        result = CliRunner().invoke(
            app, arguments, env={"KNOWNFIX_HOME": str(tmp_path), "DATABASE_URL": None}
        )
        return explain(result.exception) if result.exception else json.loads(result.stdout)

    return triage


def test_a_replay_does_not_know_the_fix_that_came_later(engine, triage):
    stored(engine, [solved(shard_report(1), on=5)])
    new = shard_report(3)
    record = {"number": 3, "title": new.title, "body": new.body, "created_at": day(3).isoformat()}
    today, then = (triage(record, "--repo", "example/project", *more) for more in ((), ("--replay",)))
    assert [fix["id"] for fix in today["fixes"]] == ["thread:1"]
    assert then["fixes"] == []
    assert [match["number"] for match in then["similar"]] == [1]


def test_a_replay_needs_a_repository(triage):
    assert "give --repo" in triage({"title": "Crash"}, "--replay")


@pytest.mark.parametrize(
    "options", [(), ("--repo", "example/project"), ("--repo", "example/project", "--replay")]
)
def test_a_settings_file_stands_in_for_the_repositorys(repository, triage, tmp_path, options):
    record = {"title": "Training stops", "body": f"```\n{OUT_OF_MEMORY}\n```"}
    (tmp_path / "settings.yml").write_text("fixes:\n  disable: ['*']\n")
    assert triage(record, *options)["fixes"]
    assert not triage(record, *options, "--settings", tmp_path / "settings.yml")["fixes"]


def test_a_missing_or_broken_settings_file_is_named(triage, tmp_path):
    path = tmp_path / "settings.yml"
    assert triage({"title": "Crash"}, "--settings", path) == f"{path}: No such file or directory"
    path.write_text("mode: live\nlabls: false\n")
    assert triage({"title": "Crash"}, "--settings", path) == f"{path}: line 2: labls: no such setting"
