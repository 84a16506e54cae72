"""Noticing that a thread has lost text, so that the worker can take it out of what we wrote."""

from sqlalchemy import Connection

from classifier.issue import Issue
from knowledge.storage.jobs import JobKind, enqueue
from knowledge.storage.repositories import get_repository, next_revision
from knowledge.threads.team import NOBODY, is_spam

RETRACT = JobKind("retract", "live")


def posts_of(thread: Issue | None) -> list[str]:
    """What may be repeated of a thread: its title first. Nothing, once it is deleted or closed as spam."""
    if not thread or is_spam(thread, NOBODY):
        return [""]
    return [thread.title, thread.body, *(comment.body for comment in thread.comments if not comment.is_bot)]


def note_removal(connection: Connection, repository_id: int, before: Issue, after: Issue | None) -> None:
    """The job holds the old text, and drops it when it is done."""
    if before == after:
        return
    (old_title, *old_posts), (title, *posts) = posts_of(before), posts_of(after)
    kept = set(posts)
    lost = [post for post in old_posts if post and post not in kept]
    lost_title = "" if old_title in title else old_title
    if (lost or lost_title) and (repository := get_repository(connection, repository_id)).installation_id:
        enqueue(
            connection,
            RETRACT,
            f"{repository_id}:{before.number}:{next_revision(connection, repository_id)}",
            {"number": before.number, "title": lost_title, "posts": lost},
            repository_id=repository_id,
            lane=repository.writes_lane,  # never beside a write that has read its text already
        )
