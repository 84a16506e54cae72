"""Acknowledging a comment's commands, once it is known what became of their writes."""

from contextlib import suppress
from typing import Literal
from uuid import uuid4

from sqlalchemy import Connection

from classifier.text.secrets import shortened
from knowledge.quoting import plain
from knowledge.storage.actions import LoggedAction, actions, list_actions
from worker.actions.comments import SetComment
from worker.actions.log import (
    DISMISSED,
    OVERRULED,
    Action,
    Attempt,
    NotNeededError,
    NotYetError,
    command_key,
    record,
)
from worker.github.errors import RefusedError

MAX_CAUSE_CHARACTERS = 300


def reply_slot(comment_id: int) -> str:
    return f"reply-{comment_id}"


class React(Action):
    """It is performed again when one of those writes is retried, and then corrects what it said."""

    number: int
    comment_id: int
    content: Literal["+1", "confused"]  # if GitHub takes the writes
    commands: tuple[str, ...] = ()  # the names of those that were carried out

    def perform(self, attempt: Attempt) -> int:
        with attempt.context.engine.begin() as connection:
            its_own = actions.c.key.startswith(command_key(self.comment_id)), actions.c.id < attempt.logged.id
            writes = list_actions(
                connection, *its_own, repository_id=attempt.repository.id, number=self.number
            )
            if any(write.status == "pending" for write in writes):
                raise NotYetError
            if writes and all(map(_has_yielded, writes)):
                raise NotNeededError("Nothing came of the command.")
            untaken = [write for write in writes if _is_untaken(write)]
            # Where a reply could not be posted, another would fare no better.
            self._explain(connection, attempt, [w for w in untaken if w.slot != reply_slot(self.comment_id)])
        try:
            reaction = attempt.writer().react(self.comment_id, "confused" if untaken else self.content)
        except RefusedError as error:
            if error.is_gone:
                raise NotNeededError("The command was deleted.") from error
            raise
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


def _has_yielded(write: LoggedAction) -> bool:
    """To a newer word. A comment that a later version replaces has served its command."""
    return write.state == "skipped" and (not write.slot or write.remark == OVERRULED)


def _is_untaken(write: LoggedAction) -> bool:
    return write.status in ("refused", "failed") or (write.remark or "").startswith(DISMISSED)


def commands_since(connection: Connection, repository_id: int, number: int, comment_id: int) -> set[str]:
    """The names of the commands that were carried out for later comments on the issue."""
    logged = list_actions(connection, repository_id=repository_id, number=number, kind=React.__name__)
    reactions = (React.model_validate_json(row.payload) for row in logged)
    return {name for reaction in reactions if reaction.comment_id > comment_id for name in reaction.commands}
