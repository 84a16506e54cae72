import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sqlalchemy import func, select
from typer.testing import CliRunner

from bot.cli.main import app
from knowledge.docs.index import import_docs, index_docs
from knowledge.docs.table import doc_sections
from knowledge.history import Library
from knowledge.learning import index_history, learn
from knowledge.search.documents import pack_vector
from knowledge.search.embedder import DEFAULT_EMBEDDER, Embedder, EmbedderError, load_embedder
from knowledge.search.entries import READING, load_summaries, search_entries
from knowledge.search.indexing import index_pending, load_vectors
from knowledge.storage.models import models
from knowledge.storage.repositories import ensure_by_name
from tests.knowledge.search.histories import Stored, comment, issue, ordinary
from tests.support.reports import SHARDS, traceback
from worker.config import DATABASE_FILE

TESTS = Path(__file__).parents[1]
OTHER_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TAGS = (search_entries.c.made_with, models.c.made_with, doc_sections.c.embedder)
DARK = "Please add a dark theme"
LICENCE = "Which licence covers the weights?"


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
    assert index_history(engine, repository.id, embedder, limit=0) == 0
    assert index_docs(engine, repository.id, embedder, limit=0) == 0


def test_other_vectors_under_the_same_name_are_made_again(engine):
    embedder = load_embedder(DEFAULT_EMBEDDER)
    repository = learned(engine, OTHER_MODEL, ordinary(12))
    retag(engine, load_embedder(OTHER_MODEL).tag, DEFAULT_EMBEDDER)
    assert index_history(engine, repository.id, embedder, limit=0) == 12
    assert index_docs(engine, repository.id, embedder, limit=0) > 0


def test_the_command_line_answers_from_a_released_database_with_its_vectors(tmp_path, monkeypatch):
    with closing(sqlite3.connect(tmp_path / DATABASE_FILE)) as database:
        database.executescript((TESTS.parent / "data" / "schema_0001.sql").read_text())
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


def test_new_edited_and_deleted_issues_reach_every_worker_at_once(any_engine):
    workers = Stored(any_engine), Stored(any_engine)
    workers[0].add(*ordinary())
    assert not any(worker.search(DARK)[0].may_be_related for worker in workers)

    workers[0].save(issue(50, DARK))
    assert [worker.numbers(DARK)[0] for worker in workers] == [50, 50]

    workers[0].save(issue(50, LICENCE))
    assert [worker.numbers(LICENCE).count(50) for worker in workers] == [1, 1]
    assert not any(worker.search(DARK)[0].may_be_related for worker in workers)

    workers[0].delete(50)
    assert not any(50 in worker.numbers(LICENCE) for worker in workers)
    assert [worker.index.size for worker in workers] == [40, 40]
    with any_engine.connect() as connection:
        assert 50 not in load_summaries(connection, workers[0].id)
        assert 50 not in load_vectors(connection, workers[0].id, workers[0].embedder)


def test_a_history_that_grows_issue_by_issue_finds_each(stored):
    for new in ordinary(25):
        stored.save(new)
        assert stored.numbers(new.title, new.body)[0] == new.number
    assert stored.index.size == 25


def test_deleting_every_issue_leaves_an_empty_index(stored):
    stored.add(*ordinary(12))
    assert stored.search(DARK)
    for number in range(1, 13):
        stored.delete(number)
    assert stored.search(DARK) == []


def test_threads_search_while_issues_arrive(stored):
    stored.add(*ordinary(30))

    def arrive(new):
        stored.save(new)
        return stored.numbers(new.title, new.body)[0]

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(arrive, ordinary()[30:])) == list(range(31, 41))


def test_repositories_are_searched_apart(engine):
    Stored(engine, name="example/secret").add(issue(1, DARK))
    assert Stored(engine).search(DARK) == []


def test_an_earlier_reading_is_replaced_and_keeps_the_vectors_whose_error_stands(any_engine):
    stored = Stored(any_engine)
    listing = "NotImplementedError: There's 1 ops are not supported yet\n=== gru ==="
    stored.add(issue(1, DARK), issue(2, "Export fails", listing), issue(3, LICENCE))
    stored.delete(3)
    index_pending(any_engine, stored.id, stored.embedder)
    with any_engine.begin() as connection:
        summaries = load_summaries(connection, stored.id)
        vectors = load_vectors(connection, stored.id, stored.embedder)
        content, marked = search_entries.c.content, pack_vector(-vectors[1])
        earlier = search_entries.update().where(content != "")
        connection.execute(earlier.values(content=func.substr(content, len(READING) + 1), vector=marked))
        connection.execute(earlier.filter_by(number=2).values(fingerprint="old", headline="old"))
    assert len(stored.corpus()) == 2

    assert index_pending(any_engine, stored.id, stored.embedder, limit=0) == 2
    index_pending(any_engine, stored.id, stored.embedder)
    assert index_pending(any_engine, stored.id, stored.embedder, limit=0) == 0
    with any_engine.connect() as connection:
        assert load_summaries(connection, stored.id) == summaries
        after = load_vectors(connection, stored.id, stored.embedder)
    assert pack_vector(after[1]) == marked
    assert after[2] @ vectors[2] > 0.99


def test_a_comment_needs_no_model(stored):
    stored.add(first := issue(1, DARK), issue(2, LICENCE))
    stored.save(replace(first, comments=(comment(3, "See #2"),)))
    unloaded = Embedder(stored.embedder.name)
    assert index_pending(stored.engine, stored.id, unloaded) == 0
    assert unloaded._model is None
    assert stored.corpus().links() == {2: {1}}


def test_another_embedder_embeds_again_and_never_mixes(stored):
    stored.add(issue(1, DARK), *ordinary(11, first=2))
    changed = Stored(stored.engine, OTHER_MODEL)
    assert index_pending(changed.engine, changed.id, changed.embedder, limit=5) == 7
    with stored.engine.connect() as connection:
        old, new = (load_vectors(connection, stored.id, one.embedder) for one in (stored, changed))
    assert (sorted(old), sorted(new)) == (list(range(1, 8)), list(range(8, 13)))
    best = changed.search(DARK)[0]
    assert (best.number, best.cosine) == (1, pytest.approx(1, abs=0.01))


def test_a_model_that_cannot_be_loaded_is_named(tmp_path):
    with pytest.raises(EmbedderError, match=tmp_path.name):
        Embedder(str(tmp_path)).embed([DARK])


def test_vectors_are_those_of_sentence_transformers_in_any_batch():
    from sentence_transformers import SentenceTransformer

    texts = [new.body[: 20 + 2 * new.number] for new in ordinary(20)][::-1]
    expected = SentenceTransformer(OTHER_MODEL).encode(texts, normalize_embeddings=True)
    assert np.sum(Embedder(OTHER_MODEL).embed(texts) * expected, axis=1).min() > 0.995
