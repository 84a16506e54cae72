"""Writing on comments: posting, editing and withdrawing ours, and reacting to a maintainer's."""

from contextlib import suppress
from datetime import timedelta
from typing import Literal
from uuid import uuid4

from sqlalchemy import Connection

from classifier.text.secrets import shortened
from knowledge.quoting import plain
from knowledge.storage.columns import now
from knowledge.storage.issues import load_issue
from knowledge.storage.repositories import Repository
from worker.actions.action import (
    DISMISSED,
    OVERRULED,
    REPLACED,
    Action,
    Attempt,
    NotNeededError,
    NotYetError,
    command_key,
    record,
)
from worker.actions.log import LoggedAction, actions, list_actions
from worker.context import Context
from worker.github.api import GitHubError, GoneError, RefusedError
from worker.github.payloads import marker
from worker.github.repository import IssueEvent
from worker.threads import delete_comment

MAX_COMMENT_CHARACTERS = 65_000
MAX_CAUSE_CHARACTERS = 300
# Too short for a comment to be posted, deleted and lost in a restore, so it need not wait for GraphQL.
JUST_NOW = timedelta(minutes=5)
MAY_BE_DELETED = "A comment of the bot's was deleted here, and it may have been this one."


class SetComment(Action):
    """Make our one comment in this slot of the issue say `body`; None withdraws it."""

    number: int
    slot: str
    body: str | None
    even_if_deleted: bool = False  # by a person, before the command
    # What an answer offers, and for which error: `wrong` means the version that its author saw.
    suggestions: tuple[str, ...] = ()
    fingerprint: str | None = None

    def perform(self, attempt: Attempt) -> int | None:
        done = self._earlier_writes(attempt)
        known = done[-1].result if done else None
        if known:
            with suppress(GoneError):
                return self._change(attempt, known)
        # An unclear reply, a crash or a restored backup can leave a comment that the log does not know.
        if found := attempt.reader.find_own_comment(self.number, marker(self.slot)):
            return self._change(attempt, found)
        if known and (self.body or not attempt.logged.attempted_at):
            attempt.context.write(delete_comment, attempt.repository.id, self.number, known)
            if not self.even_if_deleted:
                raise NotNeededError("Someone has deleted the comment.")
        if not self.body:
            return None
        if self._may_have_been_deleted(attempt, done):
            raise NotNeededError(MAY_BE_DELETED)
        return attempt.writer().create_comment(self.number, self._text)

    def recover(self, attempt: Attempt) -> int | None:
        found = attempt.reader.find_own_comment(self.number, self._text if self.body else marker(self.slot))
        if bool(found) != bool(self.body):
            raise NotNeededError
        return found

    @property
    def _text(self) -> str:
        return f"{(self.body or '')[:MAX_COMMENT_CHARACTERS]}\n\n{marker(self.slot)}"

    def _change(self, attempt: Attempt, comment_id: int) -> int | None:
        if self.body:
            attempt.writer().edit_comment(comment_id, self._text)
            return comment_id
        attempt.writer().delete_comment(comment_id)
        return None

    def _earlier_writes(self, attempt: Attempt) -> list[LoggedAction]:
        slot = {"repository_id": attempt.repository.id, "number": self.number, "slot": self.slot}
        versions = attempt.context.read(list_actions, actions.c.state != "shadow", **slot)
        if any(version.id > attempt.logged.id for version in versions):
            raise NotNeededError(REPLACED)
        return [version for version in versions if version.state == "done"]

    def _may_have_been_deleted(self, attempt: Attempt, done: list[LoggedAction]) -> bool:
        if not (self.command or attempt.logged.addressee is not None):
            return False
        try:
            deletions = unexplained_deletions(attempt.context, attempt.repository, self.number)
        except GitHubError:
            if self._answers_something_new(attempt):
                return False
            raise
        if sent := [write.attempted_at for write in done if write.attempted_at]:
            since = sent[-1].replace(microsecond=0)  # the log accounts for what happened until then
            us = attempt.context.app.login
            deletions = [event for event in deletions if event.created_at >= since and event.actor != us]
        return any(self.is_older_than(event, attempt) for event in deletions)

    def _answers_something_new(self, attempt: Attempt) -> bool:
        if self.command:
            return now() - self.command.written_at < JUST_NOW
        issue = attempt.context.read(load_issue, attempt.repository.id, self.number)
        return bool(issue and issue.created_at and now() - issue.created_at < JUST_NOW)


class RedactComment(Action):
    """Shorten a comment of ours that is known only by its id, as a digest is."""

    slot: str
    comment_id: int
    body: str

    def perform(self, attempt: Attempt) -> int:
        try:
            attempt.writer().edit_comment(self.comment_id, f"{self.body}\n\n{marker(self.slot)}")
        except GoneError as error:
            raise NotNeededError("Someone has deleted the comment.") from error
        return self.comment_id


class React(Action):
    """
    Acknowledge a comment's commands, once it is known what became of their writes.

    It is performed again when one of those writes is retried, and then corrects what it said.
    """

    number: int
    comment_id: int
    content: Literal["+1", "confused"]  # if GitHub takes the writes
    commands: tuple[str, ...] = ()  # the names of those that were carried out

    def perform(self, attempt: Attempt) -> int:
        same_issue = {"repository_id": attempt.repository.id, "number": self.number}
        with attempt.context.engine.begin() as connection:
            its_own = actions.c.key.startswith(command_key(self.comment_id)), actions.c.id < attempt.logged.id
            writes = list_actions(connection, *its_own, **same_issue)
            if any(write.status == "pending" for write in writes):
                raise NotYetError
            if writes and all(map(_has_yielded, writes)):
                raise NotNeededError("Nothing came of the command.")
            untaken = [write for write in writes if _is_untaken(write)]
            # Where a reply could not be posted, another would fare no better.
            self._explain(connection, attempt, [w for w in untaken if w.slot != reply_slot(self.comment_id)])
        try:
            reaction = attempt.writer().react(self.comment_id, "confused" if untaken else self.content)
        except GoneError as error:
            raise NotNeededError("The command was deleted.") from error
        if (earlier := attempt.logged.result) and earlier != reaction:
            with suppress(RefusedError):
                attempt.writer().delete_reaction(self.comment_id, earlier)
        return reaction

    def _explain(self, connection: Connection, attempt: Attempt, untaken: list[LoggedAction]) -> None:
        slot, body = f"trouble-{self.comment_id}", None
        if untaken:
            cause = plain(shortened(untaken[0].cause or "", MAX_CAUSE_CHARACTERS))
            body = (
                f"I could not carry this out. {cause}\n\nWhoever runs knownfix can retry it on the dashboard."
            )
        said = list_actions(connection, repository_id=attempt.repository.id, number=self.number, slot=slot)
        if body != (SetComment.model_validate_json(said[-1].payload).body if said else None):
            notice = SetComment(number=self.number, slot=slot, body=body)
            record(connection, attempt.repository, f"{slot}:{uuid4().hex}", notice)


def unexplained_deletions(
    context: Context, repository: Repository, number: int, *, holds_digests: bool = False
) -> list[IssueEvent]:
    """
    Deletions of our comments that the log has not heard of, as after an unclear reply or a restore.

    GitHub says whose comment was deleted, not which: so all count, unless the log accounts for as many.
    """
    github = context.github(repository)
    deletions = github.comment_deletions(number, context.app.login)
    if not deletions:
        return []
    is_here = (actions.c.kind == "SetComment") & (actions.c.number == number)
    if holds_digests:
        is_here |= actions.c.kind == "PostDigest"
    logged = context.read(list_actions, is_here, repository_id=repository.id)
    gone = {write.result for write in logged if write.result} - {c.id for c in github.own_comments(number)}
    return deletions if len(deletions) > len(gone) else []


def reply_slot(comment_id: int) -> str:
    return f"reply-{comment_id}"


def commands_since(connection: Connection, repository_id: int, number: int, comment_id: int) -> set[str]:
    """The names of the commands that were carried out for later comments on the issue."""
    logged = list_actions(connection, repository_id=repository_id, number=number, kind=React.__name__)
    reactions = (React.model_validate_json(row.payload) for row in logged)
    return {name for reaction in reactions if reaction.comment_id > comment_id for name in reaction.commands}


def _has_yielded(write: LoggedAction) -> bool:
    """Whether it was skipped for a person's newer word; being replaced by a later version is not that."""
    return write.state == "skipped" and (not write.slot or write.remark == OVERRULED)


def _is_untaken(write: LoggedAction) -> bool:
    return write.status in ("refused", "failed") or (write.remark or "").startswith(DISMISSED)
