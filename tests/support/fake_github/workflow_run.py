"""A dispatched Actions run. The test plays the runner: it reads `inputs` and calls `complete`."""

import io
import re
import zipfile
from dataclasses import dataclass

import yaml

from tests.support.fake_github.shapes import actions
from tests.support.fake_github.world import RefusalError, locked


@dataclass(frozen=True)
class Artifact:
    id: int
    name: str
    archive: bytes


class WorkflowRun:
    def __init__(self, repository, path, ref, inputs):
        self.world, self.repository, self.path, self.ref = repository.world, repository, path, ref
        self.commit = repository.git.resolve(ref)
        if not self.commit:
            raise RefusalError(422, f"No ref found for: {ref}")
        workflow = yaml.load(repository.git.head.files[path], yaml.BaseLoader)
        self.inputs = _checked_inputs(workflow, inputs)
        self.name = workflow.get("name", path)
        title = workflow.get("run-name", self.name)
        self.title = re.sub(r"\$\{\{\s*inputs\.([\w-]+)\s*}}", lambda found: self.inputs[found[1]], title)
        self.id, self.created_at = self.world.new_id(), self.world.now()
        self.status, self.conclusion, self.artifacts = "queued", None, []
        repository.runs.append(self)

    def _announce(self, action):
        payload = {
            "workflow": actions.workflow(self.repository, self.path),
            "workflow_run": actions.run(self),
        }
        return self.repository.announce("workflow_run", action, self.world.app.login, payload)

    @locked
    def start(self):
        self.status = "in_progress"
        return self._announce("in_progress")

    @locked
    def complete(self, conclusion="success", artifacts=None):
        """`artifacts` maps a name to its files: {"result": {"result.json": "..."}}."""
        for name, files in (artifacts or {}).items():
            archive = io.BytesIO()
            with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
                for path, content in files.items():
                    zipped.writestr(path, content)
            self.artifacts.append(Artifact(self.world.new_id(), name, archive.getvalue()))
        self.status, self.conclusion = "completed", conclusion
        return self._announce("completed")


def _checked_inputs(workflow, inputs):
    triggers = workflow.get("on", {})
    if "workflow_dispatch" not in triggers:
        raise RefusalError(422, "Workflow does not have 'workflow_dispatch' trigger")
    trigger = triggers["workflow_dispatch"] if isinstance(triggers, dict) else None
    declared = (trigger or {}).get("inputs", {})
    if unexpected := sorted(inputs.keys() - declared.keys()):
        raise RefusalError(422, f"Unexpected inputs provided: {unexpected}")
    for name, spec in declared.items():
        if spec.get("required") == "true" and name not in inputs and "default" not in spec:
            raise RefusalError(422, f"Required input '{name}' not provided")
    if sum(len(str(value)) for value in inputs.values()) > 65_535:
        raise RefusalError(422, "inputs are too large.")
    return {name: str(inputs.get(name, spec.get("default", ""))) for name, spec in declared.items()}
