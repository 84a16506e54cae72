"""The dashboard's reports on one repository: scorecard, digest, backlog and backtest."""

from datetime import timedelta
from typing import Any

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter

from bot.web import context, repository_or_404
from bot.web.dashboard import REPOSITORY
from knowledge.reports.scorecard import build_scorecard
from knowledge.storage.columns import now
from knowledge.storage.issues import count_issues
from worker.actions.decisions import load_log
from worker.analysis import ReportKind, is_report_underway, load_report, request_report

routes = Blueprint("reports", __name__, url_prefix=REPOSITORY)

SCORECARD_PERIOD = timedelta(days=90)
MAX_WEEKS_BACK = 1000
SELF_CONTAINED = (
    "sandbox allow-top-navigation-by-user-activation; default-src 'none'; style-src 'unsafe-inline'"
)


@routes.get("/scorecard")
def scorecard(repository_id: int) -> str:
    repository = repository_or_404(repository_id)
    with context().engine.connect() as connection:
        log = load_log(connection, repository.id, now() - SCORECARD_PERIOD)
        card = build_scorecard(connection, repository.id, log)
    return render_template("scorecard.html", repository=repository, card=card, days=SCORECARD_PERIOD.days)


@routes.get("/digest")
def digest(repository_id: int) -> str:
    # Imported late, here and below: the webhook should start without the numerical libraries.
    from knowledge.reports.digest import collect_digest, latest_week
    from knowledge.reports.digest_text import digest_html

    repository = repository_or_404(repository_id)
    history = context().library.history(repository)
    back = min(max(request.args.get("back", 0, type=int), -1), MAX_WEEKS_BACK)
    shown = digest_html(collect_digest(history, latest_week(history).earlier(back), load_log))
    return render_template("digest.html", repository=repository, digest=shown, back=back)


@routes.get("/backlog")
def backlog(repository_id: int) -> str:
    from knowledge.reports.backlog import Backlog

    shown = _study_page(repository_id, "backlog")
    swept = shown["study"] and TypeAdapter(Backlog).validate_json(shown["study"].content)
    return render_template("backlog.html", backlog=swept, **shown)


@routes.get("/backtest")
def backtest(repository_id: int) -> str:
    return render_template("backtest.html", **_study_page(repository_id, "backtest"))


@routes.get("/backtest/report")
def backtest_report(repository_id: int) -> Response:
    study = _study_page(repository_id, "backtest")["study"] or abort(404, "No backtest has been run.")
    return Response(study.content, headers={"Content-Security-Policy": SELF_CONTAINED})


@routes.post("/<any(backlog, backtest):kind>")
def start_study(repository_id: int, kind: ReportKind) -> ResponseReturnValue:
    repository = repository_or_404(repository_id)
    with context().engine.begin() as connection:
        if not count_issues(connection, repository.id):
            abort(409, "No issues are stored for this repository yet.")
        request_report(connection, repository.id, kind)
    return redirect(url_for(f".{kind}", repository_id=repository.id), 303)


def _study_page(repository_id: int, kind: ReportKind) -> dict[str, Any]:
    repository = repository_or_404(repository_id)
    with context().engine.connect() as connection:
        return {
            "repository": repository,
            "study": load_report(connection, repository.id, kind),
            "in_progress": is_report_underway(connection, repository.id, kind),
        }
