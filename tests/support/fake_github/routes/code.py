"""Files, trees, blobs and the comparison of two commits."""

from pathlib import PurePosixPath

from flask import Blueprint, Response, request

from tests.support.fake_github.access import found, needs
from tests.support.fake_github.git import blob_id
from tests.support.fake_github.shapes import code
from tests.support.fake_github.world import RefusalError

routes = Blueprint("code", __name__)


def _file(content, shape):
    if "raw" in request.headers.get("Accept", ""):
        return Response(content, mimetype="application/vnd.github.raw")
    return shape


@routes.get("/contents/")
@routes.get("/contents/<path:path>")
@needs("contents")
def get_contents(repository, path=""):
    commit = found(repository.git.resolve(request.args.get("ref", "HEAD")))
    if path in commit.files:
        blob = code.blob(repository, commit.files[path])
        shape = code.entry(commit, path) | {"content": blob["content"], "encoding": "base64"}
        return _file(commit.files[path], shape)
    folder = f"{path}/".lstrip("/")
    names = {inner.removeprefix(folder).split("/")[0] for inner in commit.files if inner.startswith(folder)}
    return [code.entry(commit, folder + name) for name in sorted(found(names or None))]


@routes.get("/git/trees/<path:ref>")
@needs("contents")
def get_tree(repository, ref):
    if not repository.git.head:
        raise RefusalError(409, "Git Repository is empty.")
    by_tree = (commit for commit in repository.git.commits.values() if commit.tree_id == ref)
    commit = found(repository.git.resolve(ref) or next(by_tree, None))
    folders = {str(folder) for path in commit.files for folder in PurePosixPath(path).parents[:-1]}
    entries = [
        {"path": path, "mode": "040000", "type": "tree", "sha": blob_id(path.encode())} for path in folders
    ]
    entries += [
        {"path": path, "mode": "100644", "type": "blob", "sha": blob_id(content), "size": len(content)}
        for path, content in commit.files.items()
    ]
    shown = [entry for entry in entries if "recursive" in request.args or "/" not in entry["path"]]
    return {"sha": commit.tree_id, "tree": sorted(shown, key=lambda entry: entry["path"]), "truncated": False}


@routes.get("/git/blobs/<sha>")
@needs("contents")
def get_blob(repository, sha):
    content = found(repository.git.find_blob(sha))
    return _file(content, code.blob(repository, content))


@routes.get("/compare/<path:span>")
@needs("contents")
def compare(repository, span):
    base, head = (found(repository.git.resolve(ref)).ancestry() for ref in span.split("..."))
    ahead = [commit for commit in head if commit not in base]
    behind = [commit for commit in base if commit not in head]
    statuses = {(0, 0): "identical", (1, 0): "ahead", (0, 1): "behind", (1, 1): "diverged"}
    links = ("url", "html_url", "permalink_url", "diff_url", "patch_url")
    return dict.fromkeys(links, f"{repository.url}/compare/{span}") | {
        "status": statuses[bool(ahead), bool(behind)],
        "ahead_by": len(ahead),
        "behind_by": len(behind),
        "total_commits": len(ahead),
        "base_commit": code.commit(base[0]),
        "merge_base_commit": code.commit(base[len(behind)]),
        "commits": [code.commit(commit) for commit in reversed(ahead)],
    }
