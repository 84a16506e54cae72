"""The way through GitHub Actions: dispatch the repository's workflow, and collect its artifact."""

import io
import zipfile
import zlib
from datetime import timedelta
from itertools import islice
from typing import Any

import requests

from knowledge.quoting import link, plain
from knowledge.storage.repositories import Repository
from worker.actions.action import Action, Attempt, NotNeededError, record
from worker.actions.log import list_actions
from worker.context import Context
from worker.github.api import GitHubError, RefusedError
from worker.github.repository import RepositoryClient
from worker.repro.messages import MAX_PROGRESS_BYTES, Order, Progress
from worker.repro.tickets import FailedError, OutOfReachError, Ticket, read_progress

ARTIFACT, RESULT_FILE = "knownfix-result", "result.json"
MAX_INPUT_CHARACTERS = 65_535
RECENT_RUNS = 100
# An older Enterprise Server refuses a request with this key.
RUN_DETAILS = "return_run_details"


class DispatchWorkflow(Action):
    workflow: str
    inputs: dict[str, str]

    def perform(self, attempt: Attempt) -> int | None:
        github = attempt.reader
        if attempt.logged.attempted_at and (run_id := _find_run(github, self.workflow, self.inputs["id"])):
            return run_id
        branch = github.api.get(github.path)["default_branch"]
        request = {"ref": branch, "inputs": self.inputs}
        path = f"{github.path}/actions/workflows/{self.workflow}/dispatches"
        try:
            details = attempt.writer().api.post(path, request | {RUN_DETAILS: True})
        except RefusedError as error:
            if RUN_DETAILS not in str(error):
                raise
            details = attempt.writer().api.post(path, request)
        return details and int(details["workflow_run_id"])


class CancelWorkflow(Action):
    workflow: str
    token: str

    def perform(self, attempt: Attempt) -> None:
        if not (run_id := _find_run(attempt.reader, self.workflow, self.token)):
            raise NotNeededError("The workflow never started.")
        attempt.writer().api.post(f"{attempt.reader.path}/actions/runs/{run_id}/cancel")


class ViaActions:
    def __init__(self, context: Context, repository: Repository, ticket: Ticket) -> None:
        self._context, self._repository, self._ticket = context, repository, ticket
        self._github = context.github(repository)
        self._workflow = ticket.settings.workflow
        self._completed = False
        self.longest_pause = timedelta(seconds=context.config.timing.longest_workflow_poll)

    def send(self) -> None:
        inputs = _workflow_inputs(self._ticket.token, self._ticket.order)
        if sum(len(value.encode()) for value in inputs.values()) > MAX_INPUT_CHARACTERS:
            raise FailedError(
                f"The script does not fit a workflow's {MAX_INPUT_CHARACTERS:,} characters of input."
            )
        self._record("dispatch", DispatchWorkflow(workflow=self._workflow, inputs=inputs))

    def poll(self, waited: timedelta) -> Progress | None:
        try:
            if not (run_id := self._run_id()):
                return None
            run = self._github.api.get(f"{self._github.path}/actions/runs/{run_id}")
            if run["status"] != "completed":
                return Progress() if run["status"] == "in_progress" else None
            self._completed = True
            return self._collect(run)
        except RefusedError as error:
            raise FailedError(f"The workflow's run cannot be read. {plain(str(error))}") from error
        except (GitHubError, requests.RequestException) as error:
            raise OutOfReachError(type(error).__name__) from error

    def withdraw(self) -> None:
        if not self._completed:
            self._record("cancel", CancelWorkflow(workflow=self._workflow, token=self._ticket.token))

    def _record(self, step: str, action: Action) -> None:
        action = action.model_copy(update={"number": self._ticket.number})
        self._context.write(record, self._repository, f"{self._ticket.key}:{step}", action)

    def _run_id(self) -> int | None:
        key = f"{self._ticket.key}:dispatch"
        logged = self._context.read(list_actions, repository_id=self._repository.id, key=key)
        if logged and logged[0].state == "refused":
            self._completed = True
            raise FailedError(
                f"The workflow `{self._workflow}` could not be started. {plain(logged[0].remark or '')}\n\n"
                "It must be on the default branch, and the App needs write access to Actions."
            )
        if not logged or logged[0].state != "done":
            return None
        return logged[0].result or _find_run(self._github, self._workflow, self._ticket.token)

    def _collect(self, run: Any) -> Progress:
        api, path = self._github.api, f"{self._github.path}/actions"
        artifacts = api.get(f"{path}/runs/{run['id']}/artifacts", name=ARTIFACT)["artifacts"]
        if not artifacts:
            page = link("workflow run", run["html_url"])
            raise FailedError(f"The {page} ended without a result: {plain(str(run['conclusion']))}.")
        # The address is signed, and belongs to another host, which must not get our token.
        address = api.request("GET", f"{path}/artifacts/{artifacts[0]['id']}/zip").headers["location"]
        with requests.get(address, stream=True, timeout=self._context.config.timing.http_timeout) as download:
            download.raise_for_status()
            archive = b"".join(islice(download.iter_content(1024), MAX_PROGRESS_BYTES // 1024))
        return read_progress(_unzipped(archive)).model_copy(update={"done": True})


def _workflow_inputs(token: str, order: Order) -> dict[str, str]:
    """The label's prefix keeps `--gpu` from naming any of the project's other runners."""
    kind = "gpu" if order.gpu == "any" else order.gpu or "cpu"
    return {"id": token, "label": f"knownfix-{kind}", "job": order.model_dump_json(exclude_defaults=True)}


def _find_run(github: RepositoryClient, workflow: str, token: str) -> int | None:
    """By its title, where GitHub's answer was lost or, on an older Enterprise Server, named no run."""
    runs = github.api.pages(f"{github.path}/actions/workflows/{workflow}/runs", inside="workflow_runs")
    # A fork's pull request can start this workflow too, under any title.
    dispatched = (run for run in islice(runs, RECENT_RUNS) if run["event"] == "workflow_dispatch")
    return next((run["id"] for run in dispatched if token in run["display_title"]), None)


def _unzipped(archive: bytes) -> bytes:
    """Empty unless it is a sound archive. Only deflated data can be unpacked a bounded piece at a time."""
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as files:
            if files.getinfo(RESULT_FILE).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                return b""
            with files.open(RESULT_FILE) as file:
                return file.read(MAX_PROGRESS_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError, ValueError):
        return b""
