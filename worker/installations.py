"""Which repositories we work for."""

from sqlalchemy import Connection

from knowledge.storage.actions import end_actions, list_actions
from knowledge.storage.app_settings import load_value
from knowledge.storage.columns import now
from knowledge.storage.installations import InstallationState, installation_state, save_installation_state
from knowledge.storage.repositories import (
    Repository,
    ensure_by_github_id,
    find_by_github_id,
    list_repositories,
    repositories,
    update_repository,
)
from worker.actions.retrying import can_retry, retry_write
from worker.config import Config
from worker.github.payloads import RepositoryJson
from worker.kinds import SYNC, request_job

START_IN_SHADOW = "start-in-shadow"  # an app setting: "yes" or "no"
SUSPENDED = "The App's installation was suspended."


def is_allowed(config: Config, account: str) -> bool:
    return not config.allowed_accounts or account.lower() in config.allowed_accounts


def admit(
    connection: Connection, config: Config, installation_id: int, described: RepositoryJson
) -> Repository | None:
    """Record that the installation covers this repository, and start reading its history."""
    state = installation_state(connection, installation_id)
    if state == "removed":
        return None
    if not is_allowed(config, described.full_name.partition("/")[0]):
        release(connection, installation_id, described.id)
        return None
    before = ensure_by_github_id(connection, described.id, described.full_name)
    values: dict[str, object] = {
        "installation_id": installation_id,
        "url": described.html_url or f"{config.github_web_url}/{described.full_name}",
        "private": described.private,
    }
    if before.installation_id is None:
        values["starts_in_shadow"] = load_value(connection, START_IN_SHADOW) == "yes"
    if not before.active or before.installation_id != installation_id:
        values["added_at"] = now()  # what was opened until now is history
    repository = update_repository(connection, before.id, **values)
    return _set_active(connection, repository, state == "active" and not described.archived)


def release(connection: Connection, installation_id: int, github_id: int) -> None:
    """Stop all work on a repository that has left the installation. What is stored stays."""
    repository = find_by_github_id(connection, github_id)
    if repository and repository.installation_id == installation_id:
        # We would not hear of its turning private, so its siblings may no longer show it.
        _set_active(connection, update_repository(connection, repository.id, private=True), False)


def set_installation_state(connection: Connection, installation_id: int, state: InstallationState) -> None:
    before = installation_state(connection, installation_id)
    if before in ("removed", state):  # GitHub never gives a removed installation's id out again
        return
    save_installation_state(connection, installation_id, state)
    for repository in list_repositories(connection, repositories.c.installation_id == installation_id):
        _set_active(connection, repository, state == "active")


def _set_active(connection: Connection, repository: Repository, active: bool) -> Repository:
    if active == repository.active:
        return repository
    repository = update_repository(connection, repository.id, active=active)
    pending = {"repository_id": repository.id, "state": "pending"}
    if active:
        request_job(connection, SYNC, repository.id)
        # What maintainers asked for is still wanted; the rest is for the operator to retry.
        for write in list_actions(connection, repository_id=repository.id, remark=SUSPENDED, addressee=None):
            if can_retry(repository, write):
                retry_write(connection, repository, write)
    elif installation_state(connection, repository.installation_id or 0) == "suspended":
        end_actions(connection, "refused", SUSPENDED, **pending)
    else:
        end_actions(connection, "skipped", "The App no longer works for this repository.", **pending)
    return repository
