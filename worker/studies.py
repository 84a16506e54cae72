"""The job that makes a backtest or a backlog sweep for the dashboard."""

from pydantic import TypeAdapter

from knowledge.reports.backlog import Backlog, sweep_backlog
from knowledge.storage.jobs import Job
from knowledge.storage.repositories import list_repositories, repositories
from knowledge.storage.studies import save_study
from worker.apart import run_apart
from worker.context import Context

BACKLOG = TypeAdapter(Backlog)


def make_study(context: Context, job: Job) -> None:
    with context.engine.connect() as connection:
        unless_forgotten = list_repositories(connection, repositories.c.id == job.payload["repository"])
    for repository in unless_forgotten:
        run_apart(context, backtest if job.payload["kind"] == "backtest" else sweep, repository.id)


def backtest(context: Context, repository_id: int) -> None:
    # Imported late: only the process that replays needs them.
    from knowledge.reports.backtest import run_backtest
    from knowledge.reports.backtest_page import render_html

    page = render_html(run_backtest(context.library.history(context.repository(repository_id))))
    with context.engine.begin() as connection:
        save_study(connection, repository_id, "backtest", page)


def sweep(context: Context, repository_id: int) -> None:
    backlog = sweep_backlog(context.library.history(context.repository(repository_id)))
    with context.engine.begin() as connection:
        save_study(connection, repository_id, "backlog", BACKLOG.dump_json(backlog).decode())
