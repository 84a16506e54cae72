"""Telling the App's own labels from people's, so that it never learns from its own guesses."""

from collections.abc import Sequence

from sqlalchemy import Connection

from knowledge.labels.marks import Mark, load_marks, mark_labels
from worker.sync.thread_json import EventJson, ThreadJson


def mark_label_events(
    connection: Connection, repository_id: int, threads: Sequence[ThreadJson], own_login: str | None
) -> None:
    """Record what became of each label that the App has ever applied, or must not put back."""
    for thread in threads:
        latest = {event.label.name: event for event in thread.events if event.label}
        ours = {event.label.name for event in thread.events if event.label and event.actor.login == own_login}
        removed = {name for name, e in latest.items() if e.kind == "UnlabeledEvent" and not e.actor.automated}
        labels = ours | removed if thread.state.lower() == "open" else ours
        if not labels:
            continue
        marks = load_marks(connection, repository_id, thread.number).get(thread.number, {})
        for label in labels:
            mark = _mark(latest[label], marks.get(label), own_login)
            if mark != marks.get(label):
                mark_labels(connection, repository_id, thread.number, [label], mark)


def _mark(latest: EventJson, known: Mark | None, own_login: str | None) -> Mark:
    if latest.kind == "UnlabeledEvent":
        return "removed"
    if latest.actor.login != own_login:
        return "confirmed"
    # The App also applies labels on a maintainer's command; only the stored mark tells those apart.
    return known or "applied"
