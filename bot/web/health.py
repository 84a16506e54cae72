"""What a supervisor and a load balancer ask."""

from flask import Blueprint
from sqlalchemy import text
from sqlalchemy.exc import SQLAlchemyError

from bot.web.current import context, services

routes = Blueprint("health", __name__)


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
