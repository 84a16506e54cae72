"""Turning a new comment into a job for its commands."""

import json

from sqlalchemy import Connection, select

from knowledge.storage.jobs import enqueue, jobs
from knowledge.storage.repositories import Repository
from worker.commands.parsing import find_commands
from worker.github.payloads import PostedComment, PostedIssue
from worker.kinds import COMMAND, author_lane


def queue_commands(
    connection: Connection, repository: Repository, issue: PostedIssue, comment: PostedComment
) -> None:
    if comment.user.automated or not comment.user.login or not find_commands(comment.body):
        return
    enqueue(
        connection,
        COMMAND,
        comment.id,
        {"issue": issue.model_dump(mode="json"), "comment": comment.model_dump(mode="json")},
        repository_id=repository.id,
        lane=author_lane(issue.to_issue()),  # never beside this issue's triage
    )


def queued_command_names(connection: Connection, repository_id: int) -> set[str]:
    """The repository's commands that are waiting or running."""
    unfinished = select(jobs.c.payload).where(jobs.c.state.in_(("waiting", "running")))
    payloads = connection.scalars(unfinished.filter_by(kind=COMMAND.name, repository_id=repository_id))
    return {
        command.name for text in payloads for command in find_commands(json.loads(text)["comment"]["body"])
    }
