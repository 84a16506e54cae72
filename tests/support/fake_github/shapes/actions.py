"""Workflows, their runs and their artifacts."""

import zlib

from tests.support.fake_github.shapes.accounts import stamp, user
from tests.support.fake_github.shapes.code import simple_commit
from tests.support.fake_github.shapes.repositories import repository


def workflow(repo, path):
    workflow_id = zlib.crc32(path.encode())
    return {
        **dict.fromkeys(["created_at", "updated_at"], stamp(repo.created_at)),
        **dict.fromkeys(["html_url", "badge_url"], f"{repo.url}/blob/{repo.default_branch}/{path}"),
        "id": workflow_id,
        "node_id": f"W_{workflow_id}",
        "name": path,
        "path": path,
        "state": "active",
        "url": f"{repo.api_url}/actions/workflows/{workflow_id}",
    }


def run(given):
    repo = given.repository
    url, definition = f"{repo.api_url}/actions/runs/{given.id}", workflow(repo, given.path)
    links = ("artifacts", "cancel", "check_suite", "jobs", "logs", "rerun")
    return {
        **{f"{link}_url": f"{url}/{link}" for link in links},
        **dict.fromkeys(["created_at", "updated_at", "run_started_at"], stamp(given.created_at)),
        **dict.fromkeys(["actor", "triggering_actor"], user(repo.world, repo.world.app.login)),
        **dict.fromkeys(["repository", "head_repository"], repository(repo)),
        "id": given.id,
        "node_id": f"WFR_{given.id}",
        "url": url,
        "html_url": f"{repo.url}/actions/runs/{given.id}",
        "name": given.name,
        "display_title": given.title,
        "event": "workflow_dispatch",
        "status": given.status,
        "conclusion": given.conclusion,
        "path": given.path,
        "workflow_id": definition["id"],
        "workflow_url": definition["url"],
        "head_branch": given.ref,
        "head_sha": given.commit.sha,
        "head_commit": simple_commit(given.commit),
        "run_number": repo.runs.index(given) + 1,
        "run_attempt": 1,
        "previous_attempt_url": None,
        "check_suite_id": given.id,
        "check_suite_node_id": f"CS_{given.id}",
        "pull_requests": [],
    }


def artifact(of_run, given):
    url = f"{of_run.repository.api_url}/actions/artifacts/{given.id}"
    return {
        **dict.fromkeys(["created_at", "updated_at"], stamp(of_run.created_at)),
        "id": given.id,
        "node_id": f"AR_{given.id}",
        "name": given.name,
        "size_in_bytes": len(given.archive),
        "url": url,
        "archive_download_url": f"{url}/zip",
        "expired": False,
        "expires_at": None,
    }
