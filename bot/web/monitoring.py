"""What a supervisor, a load balancer and Prometheus ask."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from statistics import quantiles
from typing import Any

from flask import Blueprint, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from sqlalchemy import Connection, func, select, text
from sqlalchemy.exc import SQLAlchemyError

from bot.web import context, services
from knowledge.storage.columns import now
from knowledge.storage.issues import issues
from worker.actions.decisions import VERDICT, decisions
from worker.actions.log import ANSWER_SLOT, STATUS, actions
from worker.github.app_state import quotas_left
from worker.queue.jobs import QUEUES, count_by_state

routes = Blueprint("monitoring", __name__)

LATENCY_WINDOW = timedelta(hours=1)


@routes.get("/healthz")
def alive() -> tuple[dict[str, str], int]:
    """Fails only where a restart would help."""
    return ({"status": "ok"}, 200) if services().is_healthy() else ({"status": "the worker is stuck"}, 503)


@routes.get("/readyz")
def ready() -> tuple[dict[str, str], int]:
    """Whether a delivery can be stored. The broker does not count: work waits for it in the database."""
    try:
        with context().engine.connect() as connection:
            connection.execute(text("SELECT 1"))
    except SQLAlchemyError:
        return {"status": "the database is out of reach"}, 503
    return alive()


class _FromDatabase(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        with context().engine.connect() as connection:
            jobs = count_by_state(connection)
            yield _gauge("jobs", "Jobs.", ("queue", "state"), {key: n for key, (n, _) in jobs.items()})
            due = {queue: jobs.get((queue, "waiting"), (0, now()))[1] for queue in QUEUES}
            ages = {(queue,): max((now() - since).total_seconds(), 0) for queue, since in due.items()}
            yield _gauge("queue_age_seconds", "How long the longest-due job has waited.", ("queue",), ages)
            yield _gauge("decisions", "Issues decided.", ("verdict",), decisions_by_verdict(connection))
            yield _gauge("actions", "Writes logged.", ("kind", "state"), actions_by_state(connection))
            waits = _answer_waits(connection)
            meaning = "From an issue's opening to our comment, over the last hour."
            yield _gauge("answer_latency_seconds", meaning, ("quantile",), _quantiles(waits))
            meaning = "What was left of GitHub's hourly quota at the last sync or write."
            yield _gauge("github_quota_left", meaning, ("installation", "resource"), quotas_left(connection))


@routes.get("/metrics")
def metrics() -> Response:
    """For Prometheus. Everything is read from the database, so any web process speaks for all."""
    return Response(generate_latest(_FromDatabase()), content_type=CONTENT_TYPE_LATEST)


def decisions_by_verdict(connection: Connection) -> dict[tuple[str], int]:
    derived = select(VERDICT.label("verdict")).select_from(decisions).subquery()
    query = select(derived.c.verdict, func.count()).group_by(derived.c.verdict)
    return {(verdict,): count for verdict, count in connection.execute(query)}


def actions_by_state(connection: Connection) -> dict[tuple[str, str], int]:
    derived = select(actions.c.kind, STATUS.label("status")).subquery()
    query = select(derived.c.kind, derived.c.status, func.count()).group_by(*derived.c)
    return {(kind, state): count for kind, state, count in connection.execute(query)}


def _quantiles(values: list[float]) -> dict[tuple[str], float]:
    if not values:
        return {}
    cuts = quantiles(values * 2, n=100, method="inclusive")  # doubled, as it wants two values at least
    return {("0.5",): cuts[49], ("0.95",): cuts[94], ("1",): max(values)}


def _gauge(
    name: str, meaning: str, labels: tuple[str, ...], values: Mapping[Any, float]
) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"knownfix_{name}", meaning, labels=labels)
    for key, value in values.items():
        family.add_metric([str(part) for part in key], value)
    return family


def _answer_waits(connection: Connection) -> list[float]:
    """Seconds from an issue's opening to our first unasked comment, if posted within the window."""
    same_issue = (issues.c.repository_id == actions.c.repository_id) & (issues.c.number == actions.c.number)
    is_posted_unasked = actions.c.result.is_not(None) & actions.c.addressee.is_not(None)
    posted_at = func.min(actions.c.attempted_at)
    query = (
        select(issues.c.created_at, posted_at)
        .join(actions, same_issue)
        .where(actions.c.slot == ANSWER_SLOT, is_posted_unasked)
        .group_by(issues.c.repository_id, issues.c.number, issues.c.created_at)
        .having(posted_at >= now() - LATENCY_WINDOW)
    )
    return [(posted - opened).total_seconds() for opened, posted in connection.execute(query) if opened]
