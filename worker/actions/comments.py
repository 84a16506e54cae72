"""Posting, editing and withdrawing our comments."""

from datetime import timedelta

from knowledge.storage.actions import LoggedAction, actions, list_actions
from knowledge.storage.columns import now
from knowledge.storage.issues import load_issue
from knowledge.storage.threads import delete_comment
from worker.actions.deletions import MAY_BE_DELETED, unexplained_deletions
from worker.actions.log import REPLACED, Action, Attempt, NotNeededError
from worker.github.errors import GitHubError, RefusedError
from worker.github.payloads import marker

MAX_COMMENT_CHARACTERS = 65_000
# Too short for a comment to be posted, deleted and lost in a restore, so it need not wait for GraphQL.
JUST_NOW = timedelta(minutes=5)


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
            try:
                return self._change(attempt, known)
            except RefusedError as error:
                if not error.is_gone:
                    raise
        # An unclear reply, a crash or a restored backup can leave a comment that the log does not know.
        if found := attempt.reader.find_own_comment(self.number, marker(self.slot)):
            return self._change(attempt, found)
        if known and (self.body or not attempt.logged.attempted_at):
            with attempt.context.engine.begin() as connection:
                delete_comment(connection, attempt.repository.id, self.number, known)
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
        with attempt.context.engine.connect() as connection:
            versions = list_actions(connection, actions.c.state != "shadow", **slot)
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
            deletions = [
                e for e in deletions if e.created_at >= since and e.actor != attempt.context.app.login
            ]
        return any(self.is_older_than(event, attempt) for event in deletions)

    def _answers_something_new(self, attempt: Attempt) -> bool:
        if self.command:
            return now() - self.command.written_at < JUST_NOW
        with attempt.context.engine.connect() as connection:
            issue = load_issue(connection, attempt.repository.id, self.number)
        return bool(issue and issue.created_at and now() - issue.created_at < JUST_NOW)


class RedactComment(Action):
    """Shorten a comment of ours that is known only by its id, as a digest is."""

    slot: str
    comment_id: int
    body: str

    def perform(self, attempt: Attempt) -> int:
        try:
            attempt.writer().edit_comment(self.comment_id, f"{self.body}\n\n{marker(self.slot)}")
        except RefusedError as error:
            if error.is_gone:
                raise NotNeededError("Someone has deleted the comment.") from error
            raise
        return self.comment_id
