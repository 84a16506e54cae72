"""Checks of what runs beside the service."""

from datetime import timedelta

import redis
from sqlalchemy.exc import DBAPIError

from knowledge.search.embedder import EmbedderError
from knowledge.storage.columns import now
from knowledge.storage.jobs import count_by_state
from worker.config import ConfigError
from worker.context import Context
from worker.doctor.finding import Finding
from worker.repro.sandbox import sandbox_problem

OVERDUE = timedelta(minutes=5)


def database(context: Context) -> Finding:
    try:
        engine = context.engine
    except (DBAPIError, ConfigError, OSError) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        return Finding(
            "failed", cause, "Check DATABASE_URL and its server, or that KNOWNFIX_HOME is writable."
        )
    return Finding("ok", f"{engine.dialect.name}, {engine.url.database}")


def broker(context: Context) -> Finding:
    if not context.config.redis_url:
        return Finding("ok", "In memory: `knownfix serve` runs the worker itself.")
    url = context.config.redis_url.get_secret_value()
    try:
        with redis.Redis.from_url(url, socket_connect_timeout=5, socket_timeout=5) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        return Finding("failed", str(error), "Start Redis, or correct REDIS_URL.")
    if not context.config.database_url:
        return Finding(
            "note", "Redis, with SQLite.", "Set DATABASE_URL, unless all processes share one disk."
        )
    return Finding("ok", "Redis answers.")


def worker(context: Context) -> Finding:
    with context.engine.connect() as connection:
        counts = count_by_state(connection)
    waiting, due_since = counts.get(("live", "waiting"), (0, now()))
    if now() - due_since > OVERDUE:
        to_start = "`knownfix worker`" if context.config.redis_url else "`knownfix serve`"
        text = f"Waiting jobs: {waiting}, the oldest since {due_since:%Y-%m-%d %H:%M} UTC."
        return Finding("failed", text, f"Start {to_start}.")
    if parked := sum(count for (_, state), (count, _) in counts.items() if state == "parked"):
        return Finding(
            "note", f"Parked jobs: {parked}.", "Read their errors on the dashboard, and retry them."
        )
    return Finding("ok", "No work is overdue.")


def model(context: Context) -> Finding:
    try:
        context.embedder.embed(["ready"])
    except EmbedderError as error:
        mend = "Let this host reach the Hugging Face hub once, or set KNOWNFIX_EMBEDDER to a model's folder."
        return Finding("failed", str(error).partition("\n")[0], mend)
    return Finding("ok", context.embedder.tag)


def sandbox(context: Context) -> Finding:
    if problem := sandbox_problem():
        return Finding("note", "This host cannot run reproducers; only a runner has to.", problem)
    return Finding("ok", "bubblewrap works.")
