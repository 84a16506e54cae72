"""Counts across all repositories, for monitoring."""

from datetime import datetime

from sqlalchemy import Connection, func, select

from knowledge.storage.actions import STATUS, actions
from knowledge.storage.decisions import VERDICT, decisions
from knowledge.storage.issues import issues


def decisions_by_verdict(connection: Connection) -> dict[tuple[str], int]:
    derived = select(VERDICT.label("verdict")).select_from(decisions).subquery()
    query = select(derived.c.verdict, func.count()).group_by(derived.c.verdict)
    return {(verdict,): count for verdict, count in connection.execute(query)}


def actions_by_state(connection: Connection) -> dict[tuple[str, str], int]:
    derived = select(actions.c.kind, STATUS.label("status")).subquery()
    query = select(derived.c.kind, derived.c.status, func.count()).group_by(*derived.c)
    return {(kind, state): count for kind, state, count in connection.execute(query)}


def answer_waits(connection: Connection, slot: str, since: datetime) -> list[float]:
    """Seconds from an issue's opening to our first unasked comment, for those posted since then."""
    same_issue = (issues.c.repository_id == actions.c.repository_id) & (issues.c.number == actions.c.number)
    posted_at = func.min(actions.c.attempted_at)
    query = (
        select(issues.c.created_at, posted_at)
        .join(actions, same_issue)
        .where(actions.c.slot == slot, actions.c.result.is_not(None), actions.c.addressee.is_not(None))
        .group_by(issues.c.repository_id, issues.c.number, issues.c.created_at)
        .having(posted_at >= since)
    )
    return [(posted - opened).total_seconds() for opened, posted in connection.execute(query) if opened]
