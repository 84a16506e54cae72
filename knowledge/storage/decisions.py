"""The latest decision on each issue, and the reactions to it."""

import json
from dataclasses import dataclass, field
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import Column, ColumnElement, Connection, Index, Integer, Table, Text, select

from knowledge.storage.columns import Moment, metadata, now, owner
from knowledge.storage.database import upsert
from knowledge.storage.verdicts import SHOWN, Intention, Verdict, derive_verdict

decisions = Table(
    "decisions",
    metadata,
    owner(),
    Column("number", Integer, primary_key=True),
    Column("decided_at", Moment, nullable=False),
    Column("verdict", Text, key="intended", nullable=False),
    Column("decision", Text, nullable=False),
    Index(None, "repository_id", "decided_at"),
)
VERDICT, _CAUSE = derive_verdict(decisions)


@dataclass(frozen=True, slots=True)
class Decision:
    number: int
    title: str
    intended: Intention
    reasons: tuple[str, ...]  # sentences for people, the deciding one first
    decided_at: datetime = field(default_factory=now)
    author: str | None = None
    error: str | None = None
    fingerprint: str | None = None
    comment: str | None = None
    suggestions: tuple[str, ...] = ()  # the ids of what the comment offers
    named_issues: tuple[int, ...] = ()  # those that the comment links
    missing: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()  # decided on; the action log says which GitHub has taken
    draft: str | None = None  # for maintainers only, as is the next
    regression: str | None = None
    approved_by: tuple[str, ...] = ()  # the reporter and the team; strangers' reactions do not count
    rejected_by: tuple[str, ...] = ()
    revised_at: datetime | None = None  # when the suggestions last changed; older reactions meant others
    called_right_at: datetime | None = None  # a thumbs-down given until then does not count
    asked: bool = False  # a maintainer has asked for an answer here
    # Derived from the action log on loading, and never stored.
    verdict: Verdict = "waiting"  # how far GitHub has followed the intention
    cause: str | None = None  # why it has not

    @property
    def was_posted(self) -> bool:
        return self.verdict in (*SHOWN, "deleted", "withdrawn")

    @property
    def has_comment(self) -> bool:
        """GitHub shows one, or is yet to get one."""
        return self.verdict in (*SHOWN, "waiting", "failed")


_DECISION = TypeAdapter(Decision)


def save_decision(connection: Connection, repository_id: int, decision: Decision) -> None:
    row = {"repository_id": repository_id, "number": decision.number, "decided_at": decision.decided_at}
    as_json = _DECISION.dump_json(decision, exclude={"intended", "verdict", "cause"}).decode()
    upsert(connection, decisions, [row | {"intended": decision.intended, "decision": as_json}])


def load_decision(connection: Connection, repository_id: int, number: int) -> Decision | None:
    return next(iter(list_decisions(connection, repository_id, decisions.c.number == number)), None)


def list_decisions(
    connection: Connection, repository_id: int, *conditions: ColumnElement[bool], limit: int | None = None
) -> list[Decision]:
    """The highest issue number first."""
    query = select(decisions.c.decision, decisions.c.intended, VERDICT, _CAUSE).where(
        decisions.c.repository_id == repository_id, *conditions
    )
    rows = connection.execute(query.order_by(decisions.c.number.desc()).limit(limit))
    return [
        _DECISION.validate_python(
            json.loads(stored) | {"intended": intended, "verdict": verdict, "cause": cause}
        )
        for stored, intended, verdict, cause in rows
    ]


def drop_decision(connection: Connection, repository_id: int, number: int) -> None:
    connection.execute(decisions.delete().filter_by(repository_id=repository_id, number=number))
