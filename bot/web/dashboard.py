"""The dashboard: repositories, the queue, and each decision with its reasons."""

from typing import get_args

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from bot.web.current import context, repository_or_404
from knowledge.settings import settings_of
from knowledge.storage import jobs
from knowledge.storage.actions import list_actions
from knowledge.storage.decisions import VERDICT, decisions, list_decisions, load_decision
from knowledge.storage.issues import count_issues
from knowledge.storage.repositories import list_repositories
from knowledge.storage.verdicts import Verdict
from worker.sync.state import sync_state

routes = Blueprint("dashboard", __name__)
routes.add_app_template_global(settings_of)
routes.add_app_template_global(sync_state)

PAGE_SIZE = 50
MAX_NUMBER = 2**31 - 1
REPOSITORY = f"/repositories/<int(max={MAX_NUMBER}):repository_id>"


@routes.get("/dashboard")
def overview() -> str:
    with context().engine.connect() as connection:
        stored = list_repositories(connection)
        return render_template(
            "overview.html",
            has_app=bool(context().credentials),
            repositories=stored,
            sizes={repository.id: count_issues(connection, repository.id) for repository in stored},
            queues=jobs.count_by_state(connection),
            troubled=jobs.troubled_jobs(connection, PAGE_SIZE),
        )


@routes.post("/jobs/retry")
def retry() -> ResponseReturnValue:
    with context().engine.begin() as connection:
        retried = jobs.retry_parked(connection, request.form.get("key"))
    flash(f"Queued again: {retried}.")
    return redirect(url_for(".overview"), 303)


@routes.get(REPOSITORY)
def decisions_page(repository_id: int) -> str:
    repository = repository_or_404(repository_id)
    before = min(max(request.args.get("before", MAX_NUMBER, type=int), 0), MAX_NUMBER)
    verdict = request.args.get("verdict")
    conditions = [decisions.c.number < before]
    if verdict in get_args(Verdict):
        conditions.append(VERDICT.in_([verdict]))
    with context().engine.connect() as connection:
        found = list_decisions(connection, repository.id, *conditions, limit=PAGE_SIZE + 1)
    return render_template(
        "decisions.html",
        repository=repository,
        decisions=found[:PAGE_SIZE],
        has_more=len(found) > PAGE_SIZE,
        verdicts=get_args(Verdict),
        verdict=verdict,
    )


@routes.get(f"{REPOSITORY}/issues/<int(max={MAX_NUMBER}):number>")
def decision_page(repository_id: int, number: int) -> str:
    repository = repository_or_404(repository_id)
    with context().engine.connect() as connection:
        decision = load_decision(connection, repository.id, number)
        actions = list_actions(connection, repository_id=repository.id, number=number)
    if not decision:
        abort(404, "Nothing was decided about this issue.")
    return render_template("decision.html", repository=repository, decision=decision, actions=actions)
