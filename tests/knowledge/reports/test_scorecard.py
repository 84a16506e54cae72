from uuid import uuid4

from knowledge.labels.marks import mark_labels
from knowledge.reports.decisions import Decision
from knowledge.reports.scorecard import Scorecard, SuggestionScore, build_scorecard
from knowledge.storage.issues import save_issues
from tests.knowledge.reports.stories import day, issue
from worker.actions.decisions import load_log, save_decision
from worker.actions.issues import AddLabels
from worker.actions.log import ANSWER_SLOT, add_action


def log_done(connection, repository, number, **row):
    row = {"key": uuid4().hex, "kind": "SetComment", "slot": ANSWER_SLOT, "payload": "{}"} | row
    add_action(
        connection, repository_id=repository.id, number=number, state="done", attempted_at=day(0), **row
    )


def test_what_became_of_each_suggestion(engine, repository):
    decided = [
        Decision(
            1, "", "commented", (), day(0), suggestions=("oom",), approved_by=("ann",), labels=("a", "b")
        ),
        Decision(2, "", "commented", (), day(0), suggestions=("oom",), rejected_by=("max",)),
        Decision(3, "", "withdrawn", (), day(0), suggestions=("oom", "thread:1")),
        Decision(4, "", "commented", (), day(0), suggestions=("thread:1",), named_issues=(1,)),
        Decision(5, "", "silent", (), day(0)),
        Decision(6, "", "shadow", (), day(0), suggestions=("oom",), labels=("a",)),
        Decision(7, "", "skipped", (), day(0)),
        Decision(8, "", "commented", (), day(9)),
    ]
    with engine.begin() as connection:
        for decision in decided:
            save_decision(connection, repository.id, decision)
        for number, comment_id in ((1, 11), (2, 12), (3, 13), (3, None), (4, 14), (8, 18)):
            log_done(connection, repository, number, result=comment_id)
        labels = AddLabels(number=1, labels=("a", "b")).model_dump_json()
        log_done(connection, repository, 1, kind="AddLabels", slot=None, payload=labels)
        save_issues(
            connection, repository.id, [issue(n, 0, "", state="closed", duplicate_of=1) for n in (4, 5)]
        )
        mark_labels(connection, repository.id, 1, ["a"], "applied")
        mark_labels(connection, repository.id, 1, ["b", "not ours"], "removed")
        scorecard = build_scorecard(
            connection, repository.id, load_log(connection, repository.id, day(0)), day(7)
        )
    assert scorecard == Scorecard(
        decided=6,
        commented=4,
        shadow=1,
        approved=1,
        rejected=1,
        withdrawn=1,
        duplicates=2,
        duplicates_named=1,
        labels_applied=2,
        labels_kept=1,
        suggestions=(SuggestionScore("oom", 3, 1, 2), SuggestionScore("thread:1", 1, 0, 0)),
    )
