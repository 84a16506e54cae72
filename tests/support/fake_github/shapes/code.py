"""Files, commits, pushes and releases."""

import base64

from tests.support.fake_github.git import blob_id
from tests.support.fake_github.shapes.accounts import stamp, user

_SIGNATURE = {"name": "maintainer", "email": "maintainer@example.test"}


def blob(repo, content):
    sha = blob_id(content)
    return {
        "sha": sha,
        "node_id": f"B_{sha}",
        "size": len(content),
        "url": f"{repo.api_url}/git/blobs/{sha}",
        "content": base64.encodebytes(content).decode(),
        "encoding": "base64",
    }


def entry(given, path):
    """A file or folder, as a folder's listing shows it."""
    repo, content = given.repository, given.files.get(path, b"")
    links = {
        "self": f"{repo.api_url}/contents/{path}",
        "git": f"{repo.api_url}/git/blobs/{blob_id(content)}",
        "html": f"{repo.url}/blob/{given.sha}/{path}",
    }
    return {
        "type": "file" if path in given.files else "dir",
        "name": path.rpartition("/")[2],
        "path": path,
        "sha": blob_id(content),
        "size": len(content),
        "url": links["self"],
        "git_url": links["git"],
        "html_url": links["html"],
        "download_url": None,
        "_links": links,
    }


def commit(given):
    url, author = (
        f"{given.repository.api_url}/commits/{given.sha}",
        user(given.repository.world, "maintainer"),
    )
    signature = _SIGNATURE | {"date": stamp(given.created_at)}
    return {
        "sha": given.sha,
        "node_id": f"C_{given.sha}",
        "url": url,
        "html_url": given.url,
        "comments_url": f"{url}/comments",
        "author": author,
        "committer": author,
        "parents": [{"sha": given.parent.sha, "url": given.parent.url}] if given.parent else [],
        "commit": {
            "url": url,
            "author": signature,
            "committer": signature,
            "message": given.message,
            "comment_count": 0,
            "tree": {"sha": given.tree_id, "url": f"{given.repository.api_url}/git/trees/{given.tree_id}"},
        },
    }


def simple_commit(given):
    return {
        "id": given.sha,
        "tree_id": given.tree_id,
        "message": given.message,
        "timestamp": stamp(given.created_at),
        "author": _SIGNATURE,
        "committer": _SIGNATURE,
    }


def push(given, branch):
    before, after = given.parent.files if given.parent else {}, given.files
    pushed = simple_commit(given) | {
        "distinct": True,
        "url": given.url,
        "added": sorted(after.keys() - before.keys()),
        "removed": sorted(before.keys() - after.keys()),
        "modified": sorted(path for path in before.keys() & after.keys() if before[path] != after[path]),
    }
    return {
        "ref": f"refs/heads/{branch}",
        "before": given.parent.sha if given.parent else "0" * 40,
        "after": given.sha,
        "created": not given.parent,
        "deleted": False,
        "forced": False,
        "base_ref": None,
        "compare": given.url,
        "commits": [pushed],
        "head_commit": pushed,
        "pusher": _SIGNATURE,
    }


def release(repo, given):
    url = f"{repo.api_url}/releases/{given.id}"
    return {
        **{f"{link}_url": f"{url}/{link}" for link in ("assets", "upload", "tarball", "zipball")},
        "id": given.id,
        "node_id": f"RE_{given.id}",
        "url": url,
        "html_url": f"{repo.url}/releases/tag/{given.tag}",
        "tag_name": given.tag,
        "name": given.tag,
        "body": given.body,
        "target_commitish": repo.default_branch,
        "author": user(repo.world, "maintainer"),
        "draft": not given.published_at,
        "prerelease": given.prerelease,
        "immutable": False,
        "created_at": stamp(given.commit.created_at),
        "updated_at": stamp(given.created_at),
        "published_at": stamp(given.published_at),
        "assets": [],
    }
