"""Repositories and their labels."""

from urllib.parse import quote

from tests.support.fake_github.shapes.accounts import stamp, user

_LINKS = """archive assignees blobs branches collaborators comments commits compare contents contributors
deployments downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys
labels languages merges milestones notifications pulls releases stargazers statuses subscribers subscription
tags teams trees"""
_COUNTS = """forks forks_count network_count open_issues open_issues_count size stargazers_count
subscribers_count watchers watchers_count"""
_SWITCHED_OFF = "disabled fork has_discussions has_downloads has_pages has_projects has_wiki"


def brief(chosen):
    return [
        {
            "id": repo.id,
            "node_id": f"R_{repo.id}",
            "name": repo.name.split("/")[1],
            "full_name": repo.name,
            "private": repo.private,
        }
        for repo in chosen
    ]


def repository(repo):
    return {
        **brief([repo])[0],
        **{f"{link}_url": f"{repo.api_url}/{link}" for link in _LINKS.split()},
        **dict.fromkeys(_COUNTS.split(), 0),
        **dict.fromkeys(_SWITCHED_OFF.split(), False),
        **dict.fromkeys(["description", "homepage", "language", "license", "mirror_url"]),
        **dict.fromkeys(["clone_url", "git_url", "ssh_url", "svn_url"], f"{repo.url}.git"),
        **dict.fromkeys(["created_at", "updated_at"], stamp(repo.created_at)),
        "pushed_at": stamp((repo.git.head or repo).created_at),
        "owner": user(repo.world, repo.owner, "Organization"),
        "url": repo.api_url,
        "html_url": repo.url,
        "archived": repo.archived,
        "default_branch": repo.default_branch,
        "has_issues": repo.has_issues,
        "topics": [],
        "visibility": "private" if repo.private else "public",
    }


def label(repo, given):
    return {
        "id": given.id,
        "node_id": f"LA_{given.id}",
        "url": f"{repo.api_url}/labels/{quote(given.name)}",
        "name": given.name,
        "description": None,
        "color": "ededed",
        "default": False,
        "archived_at": stamp(given.archived_at),
        "archived_by": user(repo.world, "maintainer") if given.archived_at else None,
    }
