"""`knownfix digest`"""

import sys
from datetime import date
from enum import StrEnum
from typing import Annotated

import typer

from bot.cli.terminal import CommandError, RepoOption, stored_repository


class Format(StrEnum):
    MARKDOWN = "markdown"
    HTML = "html"


def _day(text: str) -> date:
    try:
        day = date.fromisoformat(text.strip().upper())
    except ValueError:
        day = date.min
    if not 1970 <= day.year < 9999:
        raise typer.BadParameter(
            f"expected a day such as 2026-03-02 or a week such as 2026-W10, not {text!r}"
        )
    return day


def digest(
    repo: RepoOption,
    week: Annotated[
        date | None,
        typer.Option(
            parser=_day, metavar="DAY", help="Any day of the week, or 2026-W10. Default: the last week."
        ),
    ] = None,
    output: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.MARKDOWN,
) -> None:
    """Print a week's to-do list for maintainers. Posts nothing."""
    from knowledge.reports.digest import collect_digest, latest_week
    from knowledge.reports.digest_contents import week_of
    from knowledge.reports.digest_text import digest_markdown, digest_page
    from knowledge.settings import settings_of
    from knowledge.storage.issues import newest_opening
    from worker.actions.decisions import load_log
    from worker.context import Context

    context = Context()
    repository = stored_repository(context, repo)
    with context.engine.connect() as connection:
        newest = newest_opening(connection, repository.id)
    if not newest:
        raise CommandError(f"no stored issue of {repository.name} has a date (`created_at`)")
    history = context.library.history(repository)
    found = collect_digest(
        history, week_of(week, settings_of(repository).digest) if week else latest_week(history), load_log
    )
    if found.is_empty:
        print(
            f"This week is empty and would be skipped. The newest issue is from {newest.date()}.",
            file=sys.stderr,
        )
    print(digest_page(found) if output is Format.HTML else digest_markdown(found))
