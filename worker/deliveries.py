"""Which webhook deliveries we want, and storing them."""

import threading
from collections import deque
from concurrent.futures import Future
from operator import itemgetter

from sqlalchemy import Connection, Engine

from knowledge.storage.jobs import EVERYONE, enqueue, repository_party
from worker.github.payloads import Event
from worker.kinds import DELIVERY

# Event name to the fields that its payload must have.
WANTED_EVENTS = {
    "issues": ("action", "repository", "issue"),
    "issue_comment": ("action", "repository", "issue", "comment"),
    "installation": ("action", "installation"),
    "installation_repositories": ("action", "installation"),
    "repository": ("action", "repository"),
    "label": ("action", "repository"),
    "release": ("action", "repository"),
    "push": ("repository",),
}


def missing_field(event: Event) -> str | None:
    return next((name for name in WANTED_EVENTS[event.name] if not getattr(event, name)), None)


def is_wanted(event: Event) -> bool:
    if not event.installation or (event.issue and event.issue.is_pull_request):
        return False
    if event.name == "push":
        return event.repository is not None and event.ref == f"refs/heads/{event.repository.default_branch}"
    if event.comment and event.action == "deleted":
        return True  # also our own, so that no page goes on showing it as posted
    # Our own comments, and the digest's issue.
    post = event.comment or event.issue
    return not (post and post.has_our_marker)


class Inbox:
    """Deliveries that arrive during one commit share the next: waiting for the disk is most of the cost."""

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


def _store_delivery(connection: Connection, delivery_id: str, event: Event) -> None:
    if event.repository:
        party = repository_party(event.repository.id)
        lane = f"{party}#{event.issue.number}" if event.issue else party
    else:  # it changes whom we work for, which every later job must know
        party, lane = EVERYONE, f"installation:{event.installation and event.installation.id}"
    payload = event.model_dump(mode="json", exclude_defaults=True)
    enqueue(connection, DELIVERY, delivery_id, payload, party=party, lane=lane)
