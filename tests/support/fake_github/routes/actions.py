"""Dispatching a workflow, and reading its runs and artifacts."""

from flask import Blueprint, g, redirect, request

from tests.support.fake_github.access import found, needs
from tests.support.fake_github.routes.paging import page_of
from tests.support.fake_github.shapes import actions
from tests.support.fake_github.workflow_run import WorkflowRun
from tests.support.fake_github.world import RefusalError

routes = Blueprint("actions", __name__)


def _workflow_path(repository, workflow):
    """By file name or id, on the default branch."""
    paths = (
        path
        for path in found(repository.git.head).files
        if path == f".github/workflows/{workflow}"
        or str(actions.workflow(repository, path)["id"]) == workflow
    )
    return found(next(paths, None))


def _run(repository, run_id):
    return found(next((run for run in repository.runs if run.id == run_id), None))


@routes.get("/actions/workflows/<workflow>")
@needs("actions")
def get_workflow(repository, workflow):
    return actions.workflow(repository, _workflow_path(repository, workflow))


@routes.post("/actions/workflows/<workflow>/dispatches")
@needs("actions", "write")
def dispatch(repository, workflow):
    body = g.logged.json
    if len(body.get("inputs", {})) > (10 if g.world.enterprise else 25):
        raise RefusalError(422, "Invalid request. Too many inputs.")
    run = WorkflowRun(repository, _workflow_path(repository, workflow), body["ref"], body.get("inputs", {}))
    wanted = body.get("return_run_details") or request.headers.get("X-GitHub-Api-Version") == "2026-03-10"
    if g.world.enterprise or not wanted:
        return "", 204
    shape = actions.run(run)
    return {"workflow_run_id": run.id, "run_url": shape["url"], "html_url": shape["html_url"]}


@routes.get("/actions/runs")
@routes.get("/actions/workflows/<workflow>/runs")
@needs("actions")
def list_runs(repository, workflow=None):
    path = workflow and _workflow_path(repository, workflow)
    runs = [
        run
        for run in reversed(repository.runs)
        if path in (None, run.path) and request.args.get("status", run.status) in (run.status, run.conclusion)
    ]
    return page_of(runs, actions.run, under="workflow_runs")


@routes.get("/actions/runs/<int:run_id>")
@needs("actions")
def get_run(repository, run_id):
    return actions.run(_run(repository, run_id))


@routes.post("/actions/runs/<int:run_id>/cancel")
@needs("actions", "write")
def cancel_run(repository, run_id):
    run = _run(repository, run_id)
    if run.status == "completed":
        raise RefusalError(409, "Cannot cancel a workflow run that is completed.")
    run.complete("cancelled")
    return {}, 202


@routes.get("/actions/runs/<int:run_id>/artifacts")
@needs("actions")
def list_artifacts(repository, run_id):
    run = _run(repository, run_id)
    named = [
        artifact for artifact in run.artifacts if request.args.get("name", artifact.name) == artifact.name
    ]
    return page_of(named, lambda artifact: actions.artifact(run, artifact), under="artifacts")


@routes.get("/actions/artifacts/<int:artifact_id>/zip")
@needs("actions")
def download_artifact(repository, artifact_id):
    # Another host name, as on GitHub, where the archive is not served by the API.
    storage = g.world.root.replace("127.0.0.1", "localhost")
    return redirect(f"{storage}/storage/artifacts/{artifact_id}")
