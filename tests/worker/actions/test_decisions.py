"""The verdict follows from the action log, in both databases, and for decisions that 83191bf stored."""

import json
from collections import Counter
from uuid import uuid4

from sqlalchemy import text

from bot.web.monitoring import actions_by_state, decisions_by_verdict
from knowledge.storage.columns import now
from knowledge.storage.repositories import ensure_by_name
from worker.actions.decisions import load_decision, save_decision
from worker.actions.log import ANSWER_SLOT, add_action
from worker.queue.jobs import enqueue
from worker.queue.kinds import ACTION
from worker.threads import delete_comment

# The stored verdict, what happened to each version of the comment, and the verdict that is shown.
CASES = [
    ("commented", "posted", "commented"),
    ("commented", "queued", "waiting"),
    ("commented", "parked", "failed"),
    ("commented", "refused", "refused"),
    ("commented", "skipped", "held"),
    ("commented", "posted refused", "outdated"),
    ("commented", "posted removed queued", "waiting"),
    ("commented", "posted deleted", "deleted"),
    ("withdrawn", "posted removed", "withdrawn"),
    ("withdrawn", "posted queued", "withdrawing"),
    ("withdrawn", "posted skipped", "not withdrawn"),
    ("withdrawn", "shadow needless", "shadow"),
    ("withdrawn", "refused needless", "held"),
    ("silent", "posted parked", "not withdrawn"),
    ("silent", "posted removed", "silent"),
    ("skipped", "", "skipped"),
]
ROWS = {
    "posted": {"state": "done", "result": 7, "attempted_at": now()},
    "removed": {"state": "done", "attempted_at": now()},
    "needless": {"state": "done"},
    "queued": {"state": "pending"},
    "parked": {"state": "pending"},
}


def store(connection, repository_id, number, verdict, story):
    stored = {"number": number, "title": "", "verdict": verdict, "reasons": []}
    row = {"repository": repository_id, "number": number, "verdict": verdict, "json": json.dumps(stored)}
    connection.execute(
        text(
            "INSERT INTO decisions (repository_id, number, decided_at, verdict, decision) "
            "VALUES (:repository, :number, '2026-01-01 00:00:00', :verdict, :json)"
        ),
        row,
    )
    for step in story.split():
        if step == "deleted":
            delete_comment(connection, repository_id, number, 7)
            continue
        row = {"key": uuid4().hex, "kind": "SetComment", "slot": ANSWER_SLOT, "payload": "{}"}
        row |= ROWS.get(step, {"state": step})
        action_id = add_action(connection, repository_id=repository_id, number=number, **row)
        if step == "queued":
            enqueue(connection, ACTION, action_id)


def test_the_verdict_follows_the_log(any_engine):
    with any_engine.begin() as connection:
        repository = ensure_by_name(connection, "example/project")
        for number, (stored, story, shown) in enumerate(CASES, 1):
            store(connection, repository.id, number, stored, story)
            decision = load_decision(connection, repository.id, number)
            assert (decision.verdict, story) == (shown, story)
            save_decision(connection, repository.id, decision)
            assert load_decision(connection, repository.id, number) == decision
        assert decisions_by_verdict(connection) == Counter((shown,) for _, _, shown in CASES)
        assert actions_by_state(connection)["SetComment", "failed"] == 2
