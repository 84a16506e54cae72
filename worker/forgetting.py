"""Erasing a repository."""

from sqlalchemy import Engine, func

from knowledge.storage.database import flush_log
from knowledge.storage.jobs import drop_party, repository_party
from knowledge.storage.repositories import Repository, delete_repository, list_repositories, repositories


def forget_repository(engine: Engine, repository: Repository) -> None:
    """Also any that had its name before: no command could name those."""
    with engine.begin() as connection:
        for stored in list_repositories(
            connection, func.lower(repositories.c.name) == repository.name.lower()
        ):
            if stored.id == repository.id or not stored.active:
                delete_repository(connection, stored.id)
                if stored.github_id:  # unhandled deliveries hold its text too
                    drop_party(connection, repository_party(stored.github_id))
    flush_log(engine)
