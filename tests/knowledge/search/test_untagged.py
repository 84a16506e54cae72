"""Vectors and models that version 0.1.0 stored under the model's name alone."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import func, select
from typer.testing import CliRunner

from bot.cli.main import app
from knowledge.docs.index import import_docs, index_docs
from knowledge.docs.table import doc_sections
from knowledge.history import Library
from knowledge.learning import learn
from knowledge.search.embedder import DEFAULT_EMBEDDER, load_embedder
from knowledge.search.entries import search_entries
from knowledge.search.indexing import index_pending
from knowledge.storage.models import models
from knowledge.storage.repositories import ensure_by_name
from tests.knowledge.search.histories import Stored, ordinary
from tests.support.reports import SHARDS, traceback
from worker.config import DATABASE_FILE

TESTS = Path(__file__).parents[1]
OTHER_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TAGS = (search_entries.c.made_with, models.c.made_with, doc_sections.c.embedder)


def learned(engine, model, issues):
    stored = Stored(engine, model)
    stored.save(*issues)
    with engine.begin() as connection:
        repository = ensure_by_name(connection, "example/project")
    import_docs(engine, repository, TESTS / "docs" / "project")
    learn(engine, repository.id, stored.embedder)
    return repository


def retag(engine, old, new):
    with engine.begin() as connection:
        for column in TAGS:
            connection.execute(column.table.update().values({column: func.replace(column, old, new)}))


def tags(engine):
    with engine.connect() as connection:
        return [sorted(connection.scalars(select(column))) for column in TAGS]


@pytest.mark.parametrize(
    ("model", "count"), [(DEFAULT_EMBEDDER, 0), (DEFAULT_EMBEDDER, 12), (OTHER_MODEL, 12)]
)
def test_what_the_model_still_gives_is_kept(any_engine, model, count):
    repository = learned(any_engine, model, ordinary(count))
    whole = tags(any_engine)
    retag(any_engine, load_embedder(model).tag, model)
    assert tags(any_engine) != whole
    Library(any_engine, model).history(repository)
    assert tags(any_engine) == whole


def test_the_indexing_job_keeps_them_too(engine):
    embedder = load_embedder(DEFAULT_EMBEDDER)
    repository = learned(engine, DEFAULT_EMBEDDER, ordinary(12))
    retag(engine, embedder.tag, DEFAULT_EMBEDDER)
    assert index_pending(engine, repository.id, embedder, limit=0) == 0
    assert index_docs(engine, repository.id, embedder, limit=0) == 0


def test_other_vectors_under_the_same_name_are_made_again(engine):
    embedder = load_embedder(DEFAULT_EMBEDDER)
    repository = learned(engine, OTHER_MODEL, ordinary(12))
    retag(engine, load_embedder(OTHER_MODEL).tag, DEFAULT_EMBEDDER)
    assert index_pending(engine, repository.id, embedder, limit=0) == 12
    assert index_docs(engine, repository.id, embedder, limit=0) > 0


def test_the_command_line_answers_from_a_released_database_with_its_vectors(tmp_path, monkeypatch):
    with closing(sqlite3.connect(tmp_path / DATABASE_FILE)) as database:
        database.executescript((TESTS / "storage" / "schema_0001.sql").read_text())
        vectors = set(database.execute("SELECT number, vector FROM search_entries"))
    monkeypatch.setenv("KNOWNFIX_HOME", str(tmp_path))
    monkeypatch.delenv("DATABASE_URL", raising=False)
    (tmp_path / "new.md").write_text(f"# Restart fails\n{traceback(SHARDS)}")
    arguments = ["triage", str(tmp_path / "new.md"), "--repo", "example/project", "--json"]
    done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert "convert_shards.py --align" in json.loads(done.stdout)["comment"]
    with closing(sqlite3.connect(tmp_path / DATABASE_FILE)) as database:
        assert set(database.execute("SELECT number, vector FROM search_entries")) == vectors
        stored = database.execute(
            "SELECT embedder FROM doc_sections UNION SELECT made_with FROM models WHERE kind = 'ranker'"
        )
        assert {tag.split()[0] for (tag,) in stored} == {load_embedder(DEFAULT_EMBEDDER).tag}
