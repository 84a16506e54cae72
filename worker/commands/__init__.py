"""Slash commands. Each is one function that takes a Request, listed in `running.COMMANDS`."""

from dataclasses import dataclass

from sqlalchemy import Connection

from knowledge.settings import Settings, settings_of
from knowledge.storage.columns import now
from knowledge.storage.repositories import Repository
from worker.actions.action import Action, CommandComment, command_key, record
from worker.context import Context
from worker.github.commands import Command
from worker.github.payloads import PostedComment, PostedIssue
from worker.github.repository import RepositoryClient


class CannotError(Exception):
    """Its message, safe Markdown, is the reply to the maintainer."""


@dataclass(frozen=True, slots=True)
class Request:
    """One command of one comment, with what it needs to act."""

    context: Context
    repository: Repository
    issue: PostedIssue  # as it stood when the comment was written
    comment: PostedComment
    command: Command
    position: int  # among the comment's commands

    @property
    def number(self) -> int:
        return self.issue.number

    @property
    def author(self) -> str:
        return self.comment.user.login

    @property
    def settings(self) -> Settings:
        return settings_of(self.repository)

    @property
    def github(self) -> RepositoryClient:
        return self.context.github(self.repository)

    @property
    def key(self) -> str:
        """The same on every attempt, so that a retried command does nothing twice."""
        return f"{command_key(self.comment.id)}{self.position}"

    def act(self, *actions: Action) -> None:
        self.context.write(self.record, *actions)

    def record(self, connection: Connection, *actions: Action) -> None:
        for step, action in enumerate(actions):
            asked = action.model_copy(update={"command": command_comment(self.comment)})
            record(connection, self.repository, f"{self.key}:{step}", asked)


def command_comment(comment: PostedComment) -> CommandComment:
    return CommandComment(comment.id, comment.created_at or now())
