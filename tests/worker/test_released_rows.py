"""The jobs and decisions that 0001 left behind go on, on both databases."""

import json

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine, select, text

from knowledge.storage.database import MIGRATIONS, open_database
from worker.actions.decisions import load_decision
from worker.queue import jobs

REGRESSION = "Possible regression. Issue 1 was fixed in 2.4.1, and the reporter runs 2.5.0."
HINT = "Issue 2 may hold the fix, in comment 3."
OLD_DECISION = {"number": 7, "title": "训练失败", "reasons": ["Silent."], "notes": [HINT, REGRESSION]}
OLD_ROWS = """
INSERT INTO repositories (id, name, url, github_id, private, active, added_at, revision, starts_in_shadow,
    sync_state)
VALUES (1, 'example/installed', '', 3000000001, false, true, '2020-01-01 00:00:00', 0, false, '{}'),
    (2, 'example/imported', '', NULL, false, false, '2020-01-01 00:00:00', 0, false, '{}');
INSERT INTO jobs (key, kind, queue, repository_id, party, lane, payload, origin, state, again, attempts,
    due_at)
VALUES
    ('a', 'triage', 'live', 1, '1', 'a', '{"number": 7}', '', 'waiting', false, 2, '2020-01-01 00:00:00'),
    ('b', 'sync', 'slow', 2, '2', 'b', '{}', '', 'running', true, 1, '2020-01-01 00:00:00'),
    ('c', 'prune', 'slow', NULL, 'None', 'c', '{}', '', 'parked', false, 15, '2020-01-01 00:00:00'),
    ('d', 'train', 'slow', 1, '1', 'd', '{}', '', 'done', false, 0, '2020-01-01 00:00:00')
"""


@pytest.fixture(params=["sqlite", "postgresql"])
def upgraded(request, tmp_path):
    url = f"sqlite:///{tmp_path}/knownfix.db"
    if request.param == "postgresql":
        url = request.getfixturevalue("postgres").new_database().replace("postgres:", "postgresql+psycopg:")
    old = create_engine(url)
    with old.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "0001")
        for statement in OLD_ROWS.split(";"):
            connection.execute(text(statement))
        insert = text("INSERT INTO decisions VALUES (1, 7, '2020-01-01 00:00:00', 'silent', :decision)")
        connection.execute(insert, {"decision": json.dumps(OLD_DECISION, separators=(",", ":"))})
    old.dispose()
    engine = open_database(url)
    yield engine
    engine.dispose()


def test_jobs_in_every_state_go_on(upgraded):
    job = jobs.claim(upgraded, "live")
    assert (job.payload, job.attempts) == ({"number": 7}, 3)
    with upgraded.begin() as connection:
        jobs.finish(connection, job)
        jobs.recover_crashed(connection)
        rows = connection.execute(select(jobs.jobs.c["party", "state"]).order_by("id")).all()
    assert rows[:3] == [(jobs.repository_party(3000000001), "done"), ("2", "waiting"), ("None", "parked")]


def test_training_is_due_since_the_old_models_give_no_labels(upgraded):
    assert jobs.claim(upgraded, "slow").kind == "train"


def test_a_noted_regression_gets_its_field_and_other_notes_join_the_reasons(upgraded):
    with upgraded.connect() as connection:
        decision = load_decision(connection, 1, 7)
    assert (decision.title, decision.regression, decision.reasons) == (
        "训练失败",
        REGRESSION,
        ("Silent.", HINT),
    )
