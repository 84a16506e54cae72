"""The operator's Slack webhook."""

from dataclasses import replace

import requests
from urllib3.exceptions import MaxRetryError

from knowledge.settings import settings_of
from knowledge.storage.actions import update_action
from knowledge.storage.columns import now
from knowledge.storage.repositories import Repository
from worker.actions.log import Action, Attempt, NotNeededError
from worker.digest.standing_issue import check_still_current
from worker.github.payloads import RepositoryJson
from worker.refresh import refresh_settings

TIMEOUT_SECONDS = 30


class SlackError(Exception):
    """Never holds the webhook's address, which is a secret."""


def reason_not_to_send(repository: Repository) -> str | None:
    """One channel serves every repository, and its readers may have no access to a private one."""
    digest = settings_of(repository).digest
    if not digest.enabled or digest.slack is False:
        return "The settings keep the digest out of Slack."
    if repository.private and not digest.slack:
        return "The repository is private, and its settings do not say `digest: {slack: true}`."
    return None


class SendToSlack(Action):
    """A webhook cannot be asked what it has received, so only a clear failure is tried again."""

    blocks: tuple[str, ...]

    def perform(self, attempt: Attempt) -> None:
        address = attempt.context.config.slack_webhook_url
        if not address:
            raise NotNeededError("The Slack webhook is no longer set.")
        if attempt.logged.attempted_at:
            raise NotNeededError("Slack gave no clear answer, and may have the message.")
        check_still_current(attempt)
        _check_still_wanted(attempt)
        _note(attempt, may_be_sent=True)
        try:
            reply = requests.post(address.get_secret_value(), json=self._message(), timeout=TIMEOUT_SECONDS)
        except requests.RequestException as error:
            # requests wraps only a failure to connect in MaxRetryError; a malformed address is a ValueError.
            if isinstance(error, ValueError) or isinstance(error.args[0], MaxRetryError):
                _note(attempt, may_be_sent=False)
            raise SlackError(f"cannot reach KNOWNFIX_SLACK_WEBHOOK_URL: {type(error).__name__}") from None
        if not reply.ok:
            _note(attempt, may_be_sent=False)
            raise SlackError(f"Slack answered {reply.status_code} {reply.reason}")

    def _message(self) -> dict[str, object]:
        # `verbatim` stops Slack from making mentions and links of plain text.
        texts = [{"type": "mrkdwn", "text": block, "verbatim": True} for block in self.blocks]
        return {
            "text": self.blocks[0],
            "blocks": [{"type": "section", "text": text} for text in texts],
            "unfurl_links": False,
        }


def _check_still_wanted(attempt: Attempt) -> None:
    """GitHub is asked, since the webhook that tells of a change may be late or lost."""
    repository = refresh_settings(attempt.context, attempt.repository)
    if (mode := settings_of(repository).mode) != "live":
        raise NotNeededError(f"The mode is now {mode}.")
    described = RepositoryJson.model_validate(attempt.reader.api.get(attempt.reader.path))
    # After a rename, the name may be another repository's.
    is_public = described.id == repository.github_id and not described.private
    if reason := reason_not_to_send(replace(repository, private=not is_public)):
        raise NotNeededError(reason)


def _note(attempt: Attempt, *, may_be_sent: bool) -> None:
    with attempt.context.engine.begin() as connection:
        update_action(connection, attempt.logged.id, attempted_at=now() if may_be_sent else None)
