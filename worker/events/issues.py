"""Events about issues and comments: keep the thread current, and queue what follows from it."""

from dataclasses import replace

from sqlalchemy import Connection

from classifier.issue import Issue
from knowledge.labels.marks import load_marks, mark_labels
from knowledge.storage.decisions import load_decision
from knowledge.storage.issues import load_issue
from knowledge.storage.lessons import load_lessons, save_lesson
from knowledge.storage.repositories import Repository
from knowledge.storage.threads import delete_comment, delete_thread, merge_threads
from worker.answering import reconsider_waiting, skip
from worker.commands.queueing import queue_commands
from worker.commands.teaching import after_edit
from worker.github.payloads import Event, PostedComment, PostedIssue
from worker.kinds import INDEX, request_job, request_triage


def on_issue(connection: Connection, repository: Repository, event: Event, issue: Issue) -> None:
    number = issue.number or 0
    if event.action in ("deleted", "transferred"):
        delete_thread(connection, repository.id, number)
        reconsider_waiting(connection, repository)
    else:
        merge_threads(connection, repository.id, [issue])
    request_job(connection, INDEX, repository.id)

    decided = load_decision(connection, repository.id, number)
    if event.action == "opened" and event.changes.old_issue:
        skip(connection, repository, issue, "The issue was moved here.", issue.created_at)
    elif (event.action == "opened" and not decided) or (event.action == "edited" and decided):
        request_triage(connection, repository.id, issue)
    if event.action in ("labeled", "unlabeled") and event.label and not event.sender.automated:
        _note_labelling(connection, repository, issue, event.label.name, added=event.action == "labeled")


def on_comment(
    connection: Connection, repository: Repository, action: str, posted: PostedIssue, comment: PostedComment
) -> None:
    if action == "created":
        queue_commands(connection, repository, posted, comment)
    if posted.has_our_marker:  # the digest's issue takes commands, but is no part of the history
        return
    issue = replace(posted.to_issue(), comments=(comment.to_comment(),))
    if action == "deleted":
        delete_comment(connection, repository.id, posted.number, comment.id)
        reconsider_waiting(connection, repository)
    else:
        _merge_comment(connection, repository, issue, comment.id)
    request_job(connection, INDEX, repository.id)

    decided = load_decision(connection, repository.id, posted.number)
    if decided and decided.missing and comment.user.login == issue.author:
        request_triage(connection, repository.id, issue)


def _merge_comment(connection: Connection, repository: Repository, news: Issue, comment_id: int) -> None:
    """Merging drops the lesson of an edited comment; the team's own corrections are taught again."""
    number = news.number or 0
    lessons = load_lessons(connection, repository.id, "answer", number)
    merge_threads(connection, repository.id, [news])
    for lesson in lessons:
        if lesson.comment_id == comment_id and (thread := load_issue(connection, repository.id, number)):
            for comment in thread.comments:
                if comment.id == comment_id and (corrected := after_edit(lesson, comment)):
                    save_lesson(connection, repository.id, corrected)


def _note_labelling(
    connection: Connection, repository: Repository, issue: Issue, label: str, added: bool
) -> None:
    """A person who changes an issue's labels and leaves ours in place has confirmed them."""
    number = issue.number or 0
    marks = load_marks(connection, repository.id, number).get(number, {})
    kept = [name for name in issue.labels if marks.get(name) == "applied"]
    mark_labels(connection, repository.id, number, kept, "confirmed")
    if not added:
        mark_labels(connection, repository.id, number, [label], "removed")
    elif label in marks:
        mark_labels(connection, repository.id, number, [label], "confirmed")
