"""`POST /webhook`: check the signature, store the delivery, ring, and answer."""

import hmac
import json
import logging
import re
import threading
from collections import deque
from concurrent.futures import Future
from operator import itemgetter
from urllib.parse import parse_qs

from flask import Blueprint, Response, abort, current_app, request
from pydantic import ValidationError
from sqlalchemy import Connection, Engine
from sqlalchemy.exc import SQLAlchemyError
from werkzeug.exceptions import HTTPException

from bot.web import services
from classifier.issue_json import first_problem
from worker.config import ConfigError
from worker.context import Context
from worker.github.payloads import WANTED_EVENTS, Event, is_wanted
from worker.queue.jobs import EVERYONE, enqueue, repository_party
from worker.queue.kinds import DELIVERY

log = logging.getLogger(__name__)
routes = Blueprint("webhook", __name__)

MAX_PAYLOAD_BYTES = 25 * 1024**2  # GitHub sends nothing larger
_HEADER_VALUE = re.compile(r"[!-~]{1,200}")


class Inbox:
    """Stores deliveries. Those that arrive during one commit share the next, since the disk is slow."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[str, Event, Future[None]]] = deque()
        self._committing = threading.Lock()

    def store(self, engine: Engine, delivery_id: str, event: Event) -> None:
        """Returns once it is committed."""
        outcome: Future[None] = Future()
        self._waiting.append((delivery_id, event, outcome))
        with self._committing:
            if not outcome.done():
                self._commit_waiting(engine)
        outcome.result()

    def _commit_waiting(self, engine: Engine) -> None:
        batch = [self._waiting.popleft() for _ in range(len(self._waiting))]
        try:
            with engine.begin() as connection:
                # In one order everywhere, or two processes with the same repeats could deadlock.
                for delivery_id, event, _ in sorted(batch, key=itemgetter(0)):
                    _store_delivery(connection, delivery_id, event)
        except Exception as error:
            for *_, outcome in batch:
                outcome.set_exception(error)
        else:
            for *_, outcome in batch:
                outcome.set_result(None)


@routes.post("/webhook")
def receive() -> Response:
    ours = services()
    request.max_content_length = MAX_PAYLOAD_BYTES
    body = request.get_data()
    _check_signature(ours.context, body)
    name, delivery_id = _header("X-GitHub-Event"), _header("X-GitHub-Delivery")
    payload = _payload(body)
    if name not in WANTED_EVENTS or not is_wanted(event := _event(name, payload)):
        return _reply("Ignored.", 202)
    current_app.extensions["inbox"].store(ours.context.engine, delivery_id, event)
    ours.doorbell.press()
    return _reply("Accepted.", 202)


def _check_signature(context: Context, body: bytes) -> None:
    secret = context.webhook_secret
    if not secret:
        abort(401, "No webhook secret is set, so every delivery is refused.")
    expected = b"sha256=" + hmac.digest(secret.encode(), body, "sha256").hex().encode()
    if not hmac.compare_digest(expected, request.headers.get("X-Hub-Signature-256", "").encode()):
        abort(401, "X-Hub-Signature-256 does not match the body.")


def _header(name: str) -> str:
    value = request.headers.get(name, "")
    if not _HEADER_VALUE.fullmatch(value):
        abort(400, f"The header {name} is missing or malformed.")
    return value


def _payload(body: bytes) -> dict[str, object]:
    is_form = request.mimetype == "application/x-www-form-urlencoded"
    try:
        payload = json.loads(parse_qs(body.decode(), max_num_fields=10)["payload"][0] if is_form else body)
    except KeyError:
        abort(400, "The form has no field `payload`.")
    except (ValueError, RecursionError) as error:
        abort(400, f"The payload is not JSON: {error}")
    if not isinstance(payload, dict):
        abort(400, "The payload is not a JSON object.")
    return payload


def _event(name: str, payload: dict[str, object]) -> Event:
    try:
        event = Event.model_validate(payload | {"name": name})
    except ValidationError as error:
        abort(400, first_problem(error))
    for field in WANTED_EVENTS[name]:
        if not getattr(event, field):
            abort(400, f"The payload has no `{field}`.")
    return event


@routes.errorhandler(HTTPException)
def _refused(error: HTTPException) -> Response:
    return _reply(error.description or error.name, error.code or 500)


@routes.errorhandler(SQLAlchemyError)
@routes.errorhandler(ConfigError)
def _not_stored(error: Exception) -> Response:
    log.error("Delivery %.200r was not stored: %s", request.headers.get("X-GitHub-Delivery"), error)
    return _reply("The delivery could not be stored; send it again later.", 503)


def _reply(text: str, status: int) -> Response:
    return Response(f"{text}\n", status, mimetype="text/plain")


def _store_delivery(connection: Connection, delivery_id: str, event: Event) -> None:
    if event.repository:
        party = repository_party(event.repository.id)
        lane = f"{party}#{event.issue.number}" if event.issue else party
    else:  # it changes whom we work for, which every later job must know
        party, lane = EVERYONE, f"installation:{event.installation and event.installation.id}"
    payload = event.model_dump(mode="json", exclude_defaults=True)
    enqueue(connection, DELIVERY, delivery_id, payload, party=party, lane=lane)
