"""The one issue on which every week's digest is a comment."""

from knowledge.reports.digest_contents import WEEK, last_due_week
from knowledge.settings import settings_of
from knowledge.storage.columns import now
from worker.actions.deletions import MAY_BE_DELETED, unexplained_deletions
from worker.actions.log import Action, Attempt, NotNeededError
from worker.github.payloads import marker

TITLE = "Weekly digest"
INTRODUCTION = (
    "Each week knownfix adds a to-do list for maintainers to this issue. Subscribe to be notified.\n\n"
    "To change its day or switch it off, set `digest` in `.github/knownfix.yml`."
)


def check_still_current(attempt: Attempt) -> None:
    if now() - attempt.logged.recorded_at > WEEK:
        raise NotNeededError("A later week is due.")


class PostDigest(Action):
    slot: str
    body: str

    def perform(self, attempt: Attempt) -> int:
        settings = settings_of(attempt.repository)
        if settings.mode != "live" or not settings.digest.enabled:
            raise NotNeededError("The settings have switched the digest off.")
        check_still_current(attempt)
        # Asked of GitHub each time, which also covers an unclear reply and a deleted issue.
        standing = marker("digest")
        number = attempt.reader.find_own_issue(attempt.context.app.login, standing)
        number = number or attempt.writer().create_issue(TITLE, f"{INTRODUCTION}\n\n{standing}")
        if posted := attempt.reader.find_own_comment(number, marker(self.slot)):
            return posted
        due = last_due_week(attempt.logged.recorded_at, settings.digest).due
        deletions = unexplained_deletions(attempt.context, attempt.repository, number, holds_digests=True)
        if any(deletion.created_at >= due for deletion in deletions):
            raise NotNeededError(MAY_BE_DELETED)
        return attempt.writer().create_comment(number, f"{self.body}\n\n{marker(self.slot)}")
