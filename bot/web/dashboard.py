"""The dashboard: repositories, the queue, and each decision with its reasons."""

from typing import get_args

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from bot.web import context, repository_or_404
from knowledge.reports.decisions import Verdict
from knowledge.settings import settings_of
from knowledge.storage.issues import count_issues
from knowledge.storage.repositories import list_repositories, lock_repository
from worker.actions.decisions import VERDICT, decisions, list_decisions, load_decision
from worker.actions.log import IN_TROUBLE, actions, labels_given, list_actions
from worker.actions.performing import can_retry, dismiss_write, retry_write
from worker.queue import jobs
from worker.queue.kinds import ACTION
from worker.sync.state import sync_state

routes = Blueprint("dashboard", __name__)
routes.add_app_template_global(settings_of)
routes.add_app_template_global(sync_state)
routes.add_app_template_global(can_retry)

PAGE_SIZE = 50
MAX_NUMBER = 2**31 - 1
REPOSITORY = f"/repositories/<int(max={MAX_NUMBER}):repository_id>"


@routes.get("/dashboard")
def overview() -> str:
    with context().engine.connect() as connection:
        stored = list_repositories(connection)
        writes = list_actions(connection, IN_TROUBLE)
        write_jobs = {f"{ACTION.name}:{write.id}" for write in writes}
        troubled = jobs.troubled_jobs(connection, PAGE_SIZE + len(writes))
        return render_template(
            "overview.html",
            has_app=bool(context().credentials),
            repositories={repository.id: repository for repository in stored},
            sizes={repository.id: count_issues(connection, repository.id) for repository in stored},
            queues=jobs.count_by_state(connection),
            troubled=[job for job in troubled if job.key not in write_jobs][:PAGE_SIZE],
            # What needs the operator comes first, the newest at the top.
            writes=sorted(writes, key=lambda write: (write.status == "pending", -write.id))[:PAGE_SIZE],
            write_count=len(writes),
        )


@routes.post("/jobs/retry")
def retry() -> ResponseReturnValue:
    with context().engine.begin() as connection:
        retried = jobs.retry_parked(connection, request.form.get("key"))
    flash(f"Queued again: {retried}.")
    return redirect(url_for(".overview"), 303)


@routes.post("/writes/<any(retry, dismiss):verb>")
def settle_writes(verb: str) -> ResponseReturnValue:
    """The write that the form names, or without one all that were refused or have failed."""
    chosen, count = request.form.get("id"), 0
    with context().engine.begin() as connection:
        for repository in list_repositories(connection):
            lock_repository(connection, repository.id)
            for write in list_actions(connection, IN_TROUBLE, repository_id=repository.id):
                if chosen not in (None, str(write.id)) or write.status == "pending":
                    continue
                if verb == "dismiss" or can_retry(repository, write):
                    (dismiss_write if verb == "dismiss" else retry_write)(connection, repository, write)
                    count += 1
    flash(f"Dismissed: {count}." if verb == "dismiss" else f"Queued again: {count}.")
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
        given = labels_given(connection, repository.id, actions.c.number.in_([d.number for d in found]))
    return render_template(
        "decisions.html",
        repository=repository,
        decisions=found[:PAGE_SIZE],
        given=given,
        has_more=len(found) > PAGE_SIZE,
        verdicts=get_args(Verdict),
        verdict=verdict,
    )


@routes.get(f"{REPOSITORY}/issues/<int(max={MAX_NUMBER}):number>")
def decision_page(repository_id: int, number: int) -> str:
    repository = repository_or_404(repository_id)
    with context().engine.connect() as connection:
        decision = load_decision(connection, repository.id, number)
        writes = list_actions(connection, repository_id=repository.id, number=number)
        given = labels_given(connection, repository.id, actions.c.number == number)
    if not decision:
        abort(404, "Nothing was decided about this issue.")
    return render_template(
        "decision.html", repository=repository, decision=decision, writes=writes, given=given
    )
