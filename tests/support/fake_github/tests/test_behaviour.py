"""What the fake refuses, and the faults that it can be told to make, seen through the real PyGithub."""

import hashlib
import hmac
import io
import json
import time
import zipfile
from urllib.parse import parse_qs, urlsplit

import jwt
import pytest
import requests
from cryptography.hazmat.primitives.asymmetric import rsa
from github import Auth, Github, GithubException, RateLimitExceededException

from tests.support.fake_github import FakeGitHub


def client(github, installation=None, **options):
    auth = Auth.Token(github.token)
    if installation:
        auth = Auth.AppAuth(github.app.id, github.app.pem).get_installation_auth(installation.id)
    pace = {"seconds_between_requests": 0, "seconds_between_writes": 0}
    return Github(base_url=github.api_url, auth=auth, retry=None, **pace, **options)


def status_of(call, *arguments):
    with pytest.raises(GithubException) as raised:
        call(*arguments)
    return raised.value.status


@pytest.mark.parametrize("enterprise", [False, True])
def test_the_app_writes_and_hears_of_its_own_write(enterprise):
    with FakeGitHub(enterprise) as github:
        project = github.create_repository()
        api = client(github, github.install(project).installation)
        issue = project.add_issue("It crashes")
        github.take_deliveries()

        api.get_repo(project.name).get_issue(1).create_comment("Known")
        _, reply = api.requester.graphql_query("{rateLimit{cost}}", {})

    assert [comment.body for comment in issue.bot_comments] == ["Known"]
    assert reply["data"]["rateLimit"] == (None if enterprise else {"cost": 1})
    (delivery,) = github.take_deliveries()
    assert delivery.payload["comment"]["performed_via_github_app"]["id"] == github.app.id
    digest = hmac.new(github.app.webhook_secret.encode(), delivery.body, hashlib.sha256).hexdigest()
    assert delivery.headers["X-Hub-Signature-256"] == f"sha256={digest}"


def test_only_the_apps_own_fresh_jwt_is_taken(github):
    def status(key=github.app.key, lasts=60, issuer=github.app.id):
        claims = {"iat": int(time.time()) - 60, "exp": int(time.time()) + lasts, "iss": str(issuer)}
        headers = {"Authorization": f"Bearer {jwt.encode(claims, key, 'RS256')}"}
        return requests.get(f"{github.api_url}/app", headers=headers).status_code

    assert status() == 200
    assert status(key=rsa.generate_private_key(65537, 2048)) == 401
    assert status(lasts=-1) == status(lasts=700) == 401
    assert status(issuer=1) == 404


def test_a_token_reaches_only_its_installation_and_only_while_that_stands(github):
    project = github.create_repository()
    public, hidden = github.create_repository("other/public"), github.create_repository("other/hidden", True)
    installation = github.install(project).installation
    api = client(github, installation)

    assert status_of(api.get_repo, hidden.name) == 404
    assert status_of(api.get_repo(public.name).create_issue, "Hello") == 403
    github.app.permissions["issues"] = "read"
    assert status_of(api.get_repo(project.name).create_issue, "Hello") == 403
    installation.suspend()
    assert status_of(api.get_repo, project.name) == 403
    installation.uninstall()
    assert status_of(api.get_repo, project.name) == 401


def test_lists_are_paged_by_cursor_with_no_last_link(github):
    project = github.create_repository()
    for number in range(25):
        project.add_issue(f"Report {number}")

    listed = client(github, per_page=10).get_repo(project.name).get_issues()

    assert [issue.number for issue in listed] == list(range(25, 0, -1))
    assert len(github.matching(f"/repositories/{project.id}/issues")) == 2
    assert set(requests.get(f"{project.api_url}/issues?per_page=10").links) == {"next"}


def test_a_former_name_redirects_reads_with_301_and_writes_with_307(github):
    project = github.create_repository()
    project.add_issue("It crashes")
    comments = f"{project.api_url}/issues/1/comments"
    project.rename("renamed")
    headers = {"Authorization": f"token {github.token}"}

    written = requests.post(comments, json={"body": "Known"}, headers=headers)
    read = requests.get(comments, headers=headers)

    assert (written.history[0].status_code, read.history[0].status_code) == (307, 301)
    assert [comment["body"] for comment in read.json()] == ["Known"]


def test_a_write_can_be_accepted_and_still_answered_with_502(github):
    project = github.create_repository()
    issue = project.add_issue("It crashes")
    remote = client(github).get_repo(project.name).get_issue(1)

    github.faults.fail(500)
    assert status_of(remote.create_comment, "Lost") == 500
    github.faults.fail_after_accepting()
    assert status_of(remote.create_comment, "Kept") == 502

    assert [comment.body for comment in issue.comments] == ["Kept"]


def test_a_lagging_reply_times_out_and_holds_up_no_other(github):
    project = github.create_repository()
    github.faults.lag(30, on="/labels")
    with pytest.raises(requests.Timeout):
        requests.get(f"{project.api_url}/labels", timeout=0.5)
    assert requests.get(project.api_url, timeout=20).ok


def test_each_kind_of_rate_limit(github):
    project = github.create_repository()
    api = client(github)

    github.faults.limit_secondary(429, retry_after=7)
    assert requests.get(project.api_url).headers["Retry-After"] == "7"
    github.faults.limit_secondary(403)
    with pytest.raises(RateLimitExceededException):
        api.get_repo(project.name)
    github.quotas["core"].leave(1)
    api.get_repo(project.name)
    with pytest.raises(RateLimitExceededException):
        api.get_repo(project.name)
    github.quotas["graphql"].leave(0)
    with pytest.raises(GithubException, match="RATE_LIMITED"):
        api.requester.graphql_query("{rateLimit{cost}}", {})

    assert [request.status for request in github.requests] == [429, 403, 200, 403, 200]


def test_a_query_costs_its_connection_fetches_over_a_hundred(github):
    github.create_repository()
    lists = " ".join(f"{name}(first:20){{totalCount}}" for name in ("labels", "comments", "assignees"))
    query = (
        '{rateLimit{cost nodeCount} repository(owner:"example",name:"project"){issues(first:100){nodes{%s}}}}'
    )

    _, reply = client(github).requester.graphql_query(query % lists, {})

    assert reply["data"]["rateLimit"] == {"cost": 3, "nodeCount": 6100}


def test_a_manifest_becomes_the_app_once(github):
    manifest = {"name": "Our Bot", "url": "http://bot.test", "redirect_url": "http://bot.test/done"}
    form = f"{github.root}/organizations/example/settings/apps/new?state=nonce"

    back = requests.post(form, data={"manifest": json.dumps(manifest)}, allow_redirects=False)
    query = parse_qs(urlsplit(back.headers["Location"]).query)
    conversion = f"{github.api_url}/app-manifests/{query['code'][0]}/conversions"

    assert query["state"] == ["nonce"]
    assert requests.post(conversion).json()["slug"] == "our-bot"
    assert requests.post(conversion).status_code == 404


def test_a_dispatched_run_is_named_by_its_inputs_and_hands_over_its_artifact(github):
    workflow = (
        "run-name: Job ${{ inputs.job }}\non:\n  workflow_dispatch:\n    inputs:\n      job: {required: true}"
    )
    project = github.create_repository(files={".github/workflows/run.yml": workflow})
    remote = client(github).get_repo(project.name).get_workflow("run.yml")

    assert not remote.create_dispatch("main", {"other": "7"})
    assert remote.create_dispatch("main", {"job": "7"})
    project.runs[0].complete(artifacts={"result": {"result.txt": "done"}})

    (run,) = remote.get_runs()
    (artifact,) = run.get_artifacts()
    assert run.display_title == "Job 7"
    assert (
        zipfile.ZipFile(io.BytesIO(requests.get(artifact.archive_download_url).content)).read("result.txt")
        == b"done"
    )
