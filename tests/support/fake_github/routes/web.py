"""What is served outside the API: the manifest form's target, and the storage that holds artifacts."""

import json
import secrets
from urllib.parse import urlencode

from flask import Blueprint, Response, g, redirect, request

from tests.support.fake_github.access import found
from tests.support.fake_github.world import RefusalError

routes = Blueprint("web", __name__)


@routes.post("/settings/apps/new")
@routes.post("/organizations/<owner>/settings/apps/new")
def accept_manifest(owner="maintainer"):
    """As if the person had pressed "Create GitHub App"."""
    manifest = json.loads(request.form["manifest"])
    if "url" not in manifest or "url" not in manifest.get("hook_attributes", {"url": ""}):
        raise RefusalError(422, '"url" wasn\'t supplied.')
    code = secrets.token_hex(20)
    g.world.manifests[code] = owner, manifest
    state = {"state": request.args["state"]} if "state" in request.args else {}
    return redirect(f"{manifest['redirect_url']}?{urlencode({'code': code} | state)}")


@routes.get("/storage/artifacts/<int:artifact_id>")
def download_artifact(artifact_id):
    runs = (run for repository in g.world.repositories.values() for run in repository.runs)
    archives = {artifact.id: artifact.archive for run in runs for artifact in run.artifacts}
    return Response(found(archives.get(artifact_id)), mimetype="application/zip")
