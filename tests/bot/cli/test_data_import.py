import json

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from tests.support.reports import CUDNN, HISTORY, traceback

REPO = ("--repo", "example/project")


@pytest.fixture
def knownfix(tmp_path, monkeypatch):
    monkeypatch.setenv("KNOWNFIX_HOME", str(tmp_path))
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "history.json").write_text(json.dumps(HISTORY))
    (tmp_path / "new.md").write_text(f"# Batch norm fails\n{traceback(CUDNN)}")
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)


def best_match(knownfix):
    return json.loads(knownfix("triage", "new.md", *REPO, "--json").stdout)["similar"][0]["number"]


def test_an_import_is_ready_to_search_and_a_second_does_nothing(knownfix):
    assert "4 new or changed" in knownfix("import", "history.json", *REPO).stdout
    assert best_match(knownfix) == 2
    again = knownfix("import", "history.json", *REPO)
    assert "0 new or changed" in again.stdout
    assert "Indexing" not in again.stderr
    assert "ranker" not in again.stderr


def test_an_import_without_a_file_embeds_again_for_a_new_embedder(knownfix, monkeypatch):
    knownfix("import", "history.json", *REPO)
    monkeypatch.setenv("KNOWNFIX_EMBEDDER", "sentence-transformers/all-MiniLM-L6-v2")
    assert "Indexing: 4 of 4" in knownfix("import", *REPO).stderr
    assert best_match(knownfix) == 2


def test_an_older_export_is_left_out_and_says_so(knownfix, tmp_path):
    knownfix("import", "history.json", *REPO)
    (tmp_path / "older.json").write_text(
        json.dumps([HISTORY[0] | {"body": "Before an edit", "comments": []}])
    )
    said = knownfix("import", "older.json", *REPO).stdout
    assert "0 new or changed" in said and "Left out 1" in said
