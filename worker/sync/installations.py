"""Which repositories we work for: admitting, releasing and forgetting them."""

from collections.abc import Sequence

from sqlalchemy import Connection, Engine, func

from knowledge.storage.columns import now
from knowledge.storage.database import flush_log, upsert
from knowledge.storage.repositories import (
    Repository,
    delete_repository,
    ensure_by_github_id,
    find_by_github_id,
    list_repositories,
    repositories,
    update_repository,
)
from worker.actions.log import end_actions, list_actions
from worker.actions.performing import can_retry, retry_write
from worker.config import Config
from worker.context import Context
from worker.github.api import GitHubError, GoneError, RefusedError
from worker.github.app_state import (
    START_IN_SHADOW,
    SUSPENDED,
    InstallationState,
    installation_state,
    installations,
    load_app_setting,
)
from worker.github.payloads import InstallationJson, RepositoryJson
from worker.queue.jobs import Job, drop_party, repository_party
from worker.queue.kinds import SYNC, request_job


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
        values["starts_in_shadow"] = load_app_setting(connection, START_IN_SHADOW) == "yes"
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
    upsert(connection, installations, [{"id": installation_id, "state": state}])
    for repository in list_repositories(connection, repositories.c.installation_id == installation_id):
        _set_active(connection, repository, state == "active")


def reconcile(context: Context, job: Job) -> None:
    """Make our installations and repositories agree with GitHub's, whatever deliveries were lost."""
    if not context.credentials:
        return
    # Read first: what a delivery adds while we ask GitHub must not look as if it had been removed.
    known = context.read(list_repositories)
    listed = [InstallationJson.model_validate(found) for found in context.app.api.pages("/app/installations")]
    unlisted = {repository.installation_id for repository in known if repository.active}
    for installation_id in unlisted - {installation.id for installation in listed}:
        if installation_id and _is_gone(context, installation_id):
            context.write(set_installation_state, installation_id, "removed")
    failures = []
    for installation in listed:
        try:
            _reconcile_installation(context, installation, known)
        except GitHubError as error:
            failures.append(error)  # one account's trouble must not hide the others
    if failures:
        raise failures[0]


def forget_repository(engine: Engine, repository: Repository) -> None:
    """Erase it, and any inactive one that had its name before: no command could name those."""
    has_its_name = func.lower(repositories.c.name) == repository.name.lower()
    with engine.begin() as connection:
        for stored in list_repositories(connection, has_its_name):
            if stored.id == repository.id or not stored.active:
                delete_repository(connection, stored.id)
                if stored.github_id:  # unhandled deliveries hold its text too
                    drop_party(connection, repository_party(stored.github_id))
    flush_log(engine)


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


def _is_gone(context: Context, installation_id: int) -> bool:
    """Removal is final, and a list can skip an item that moves between its pages."""
    try:
        context.app.api.get(f"/app/installations/{installation_id}")
    except RefusedError as refusal:
        return isinstance(refusal, GoneError)
    return False


def _reconcile_installation(
    context: Context, installation: InstallationJson, known: Sequence[Repository]
) -> None:
    covered: list[RepositoryJson] = []
    if not installation.suspended_at and is_allowed(context.config, installation.account.login):
        api = context.app.installation(installation.id)
        listed = api.pages("/installation/repositories", inside="repositories")
        covered = [RepositoryJson.model_validate(found) for found in listed]
    state: InstallationState = "suspended" if installation.suspended_at else "active"
    with context.engine.begin() as connection:
        set_installation_state(connection, installation.id, state)
        for described in covered:
            admit(connection, context.config, installation.id, described)
        ours = {repository.github_id for repository in known if repository.installation_id == installation.id}
        for github_id in filter(None, ours - {described.id for described in covered}):
            release(connection, installation.id, github_id)
