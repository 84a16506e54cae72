"""The operator's short commands: `migrate`, `sign-in`, `backup`, `forget` and `doctor`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.terminal import CommandError, RepoArgument, printable, stored_repository

_MARKS = {"ok": ("ok", "green"), "note": ("note", "yellow"), "failed": ("FAILED", "red")}


def migrate() -> None:
    """Create the database's tables, or bring them up to this version. Every command does so when needed."""
    from worker.context import Context

    print(f"The {Context().engine.dialect.name} database is up to date.")


def sign_in(url: Annotated[str | None, typer.Option(help="The service's address.")] = None) -> None:
    """Print a link that signs you in to the dashboard once, within an hour."""
    from bot.web.tickets import sign_in_link
    from worker.config import Config

    config = Config()
    print(sign_in_link(config, url or f"http://127.0.0.1:{config.port}"))


def backup(folder: Annotated[Path, typer.Argument(help="A new folder.")]) -> None:
    """Copy the embedded database and its keys, also while the service runs."""
    from knowledge.storage.database import copy_sqlite
    from worker.config import DATABASE_FILE
    from worker.context import Context
    from worker.credentials import SECRET_FILES

    context = Context()
    if not context.config.database_url and not (context.config.home_folder() / DATABASE_FILE).exists():
        raise CommandError(
            f"there is no database in {context.config.home}; set KNOWNFIX_HOME as the service has it"
        )
    if context.engine.dialect.name != "sqlite":
        raise CommandError("back PostgreSQL up with pg_dump")
    folder.mkdir(mode=0o700, parents=True)
    copy_sqlite(context.engine, folder / DATABASE_FILE)
    for path in context.config.home_folder().iterdir():
        if path.name in SECRET_FILES:
            shutil.copy(path, folder)
    print(f"Backed up. To restore, start the service with KNOWNFIX_HOME={folder}")


def forget(repo: RepoArgument) -> None:
    """Erase everything that is stored about a repository."""
    from worker.context import Context
    from worker.forgetting import forget_repository

    context = Context()
    repository = stored_repository(context, repo)
    forget_repository(context.engine, repository)
    print(f"{repository.name} is erased.")
    if repository.active:
        print("The App is still installed on it, and will read it afresh unless you uninstall it.")


def doctor() -> None:
    """Check credentials, permissions, webhook, database, broker, model and sandbox."""
    from worker.context import Context
    from worker.doctor import examine

    failed = False
    for name, finding in examine(Context()):
        mark, colour = _MARKS[finding.level]
        typer.echo(f"{typer.style(mark.ljust(7), colour)}{name:<13}{printable(finding.text)}")
        if finding.mend:
            typer.echo(f"{'':<20}→ {printable(finding.mend)}")
        failed |= finding.level == "failed"
    raise typer.Exit(int(failed))
