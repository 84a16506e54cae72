"""`knownfix backlog`"""

from dataclasses import asdict
from datetime import timedelta
from itertools import groupby
from typing import Annotated

import typer

from bot.cli.terminal import AsJson, RepoOption, print_json, printable, show_progress, stored_repository

_HEADINGS = {"released": "Fixed in a release", "solved": "Solved in the thread", "duplicate": "Duplicates"}


def backlog(
    repo: RepoOption,
    days: Annotated[
        int, typer.Option(min=0, max=36500, help="Only issues at least this many days old.")
    ] = 30,
    limit: Annotated[int | None, typer.Option(min=1, help="Examine only this many, the oldest.")] = None,
    as_json: AsJson = False,
) -> None:
    """List old open issues that look solved, duplicated or fixed in a release. Posts nothing."""
    from knowledge.reports.backlog import sweep_backlog
    from worker.context import Context

    context = Context()
    history = context.library.history(stored_repository(context, repo))
    with show_progress() as progress:
        found = sweep_backlog(history, timedelta(days=days), limit, progress)
    if as_json:
        for leftover in found.leftovers:
            print_json(asdict(leftover))
        return
    for kind, leftovers in groupby(found.leftovers, lambda leftover: leftover.kind):
        print(f"{_HEADINGS[kind]}\n")
        for leftover in leftovers:
            lines = (
                f"#{leftover.number} {leftover.title}",
                leftover.why,
                leftover.evidence,
                leftover.command,
            )
            print("  " + "\n      ".join(printable(line) for line in lines if line) + "\n")
    print(f"{len(found.leftovers):,} of {found.examined:,} old open issues may be ready to close.")
