"""What became of an issue's comment. It is never stored: each reader derives it from the action log."""

from typing import Any, Literal

from sqlalchemy import ColumnElement, Table, case, column, select, table

from worker.actions.log import ANSWER_SLOT, CAUSE, STATUS, actions

# held: there is a comment, but a setting or a limit keeps it back. withdrawn: a maintainer called it wrong.
Intention = Literal["commented", "shadow", "held", "silent", "skipped", "withdrawn"]
Verdict = Literal[
    Intention,
    "waiting",
    "refused",
    "failed",
    "outdated",  # GitHub shows an earlier version
    "deleted",  # by a person
    "withdrawing",
    "not withdrawn",
]
SHOWN: tuple[Verdict, ...] = ("commented", "outdated", "withdrawing", "not withdrawn")
UNSENT: tuple[Verdict, ...] = ("waiting", "refused", "failed")

# By name, because the module that owns this table imports the decisions.
_DELETED = table("deleted_comments", column("repository_id"), column("number"), column("comment_id"))


def derive_verdict(decisions: Table) -> tuple[ColumnElement[str], ColumnElement[str | None]]:
    """For each row of `decisions`: its verdict, and why the latest write of its comment is not done."""

    def latest(value: ColumnElement[Any], *conditions: ColumnElement[bool]) -> ColumnElement[Any]:
        query = select(value).where(
            actions.c.repository_id == decisions.c.repository_id,
            actions.c.number == decisions.c.number,
            actions.c.slot == ANSWER_SLOT,
            *conditions,
        )
        return query.order_by(actions.c.id.desc()).limit(1).correlate(decisions).scalar_subquery()

    is_real, is_done = actions.c.state != "shadow", actions.c.state == "done"
    was_sent = actions.c.attempted_at.is_not(None)
    status, posted = latest(STATUS, is_real), latest(actions.c.result, is_done)
    is_deleted = (
        select(_DELETED.c.comment_id)
        .where(
            _DELETED.c.repository_id == decisions.c.repository_id,
            _DELETED.c.number == decisions.c.number,
            _DELETED.c.comment_id == posted,
        )
        .correlate(decisions)
        .exists()
    )
    is_shown = posted.is_not(None) & ~is_deleted
    intended = decisions.c.intended
    comment = case(
        (is_shown, case((status == "done", "commented"), else_="outdated")),
        (status == "pending", "waiting"),
        (status.in_(("refused", "failed")), status),
        (is_deleted, "deleted"),
        else_="held",
    )
    # A withdrawal is sent only for a comment that GitHub has, which the log may not have heard of.
    is_unknown_but_shown = (intended == "withdrawn") & latest(was_sent & ~is_done, is_real) & ~is_deleted
    verdict = case(
        (intended == "commented", comment),
        (is_shown | is_unknown_but_shown, case((status == "pending", "withdrawing"), else_="not withdrawn")),
        (intended != "withdrawn", intended),
        (latest(actions.c.id, is_done, was_sent).is_not(None), "withdrawn"),
        (latest(actions.c.id, ~is_real).is_not(None), "shadow"),
        (status.is_not(None), "held"),
        else_=intended,
    )
    return verdict, latest(CAUSE, is_real)
