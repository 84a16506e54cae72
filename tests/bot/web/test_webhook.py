import hmac
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import event, func, select

from bot.web.webhook import MAX_PAYLOAD_BYTES
from tests.support.programs import free_port
from tests.support.reports import ANSWERED
from tests.support.service import Service
from worker.queue.jobs import is_unfinished, jobs
from worker.queue.kinds import DELIVERY


@pytest.fixture
def opened(github):
    project = github.create_repository()
    github.install(project)
    return project.open_issue(*ANSWERED)


def send(service, delivery, body=None, **headers):
    body = delivery.body if body is None else body
    signature = hmac.new(service.github.app.webhook_secret.encode(), body, "sha256").hexdigest()
    headers = delivery.headers | {"X-Hub-Signature-256": f"sha256={signature}"} | headers
    return service.client.post("/webhook", data=body, headers={k: v for k, v in headers.items() if v})


def stored(service):
    return service.read(lambda connection: connection.scalar(select(func.count()).select_from(jobs)))


def test_a_delivery_is_stored_before_the_answer_and_only_once(service, opened):
    for _ in range(2):
        assert send(service, opened).status_code == 202
        assert stored(service) == 1


def test_deliveries_that_arrive_together_are_each_stored_before_their_answer(service, opened):
    def send_and_find(number):
        client, guid = service.app.test_client(), f"guid-{number}"
        reply = client.post(
            "/webhook", data=opened.body, headers=opened.headers | {"X-GitHub-Delivery": guid}
        )
        return reply.status_code, service.read(is_unfinished, DELIVERY, guid)

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(send_and_find, range(80))) == {(202, True)}


def test_githubs_published_example_signature_is_accepted(github, tmp_path):
    signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    headers = {"X-Hub-Signature-256": signature, "X-GitHub-Event": "ping", "X-GitHub-Delivery": "1"}
    with Service(github, tmp_path, GITHUB_WEBHOOK_SECRET="It's a Secret to Everybody") as service:
        reply = service.client.post("/webhook", data="Hello, World!", headers=headers)
    assert (reply.status_code, "not JSON" in reply.text) == (400, True)


def test_a_form_body_is_read_like_json(service, opened):
    form = urlencode({"payload": opened.body}).encode()
    assert (
        send(service, opened, form, **{"Content-Type": "application/x-www-form-urlencoded"}).status_code
        == 202
    )
    service.work(["live"])
    assert len(opened.issue.bot_comments) == 1


@pytest.mark.parametrize("signature", ["", "sha256=", "sha256=" + "0" * 64, "sha1=abc", "sha256=é"])
def test_a_bad_signature_is_refused(service, opened, signature):
    assert send(service, opened, **{"X-Hub-Signature-256": signature}).status_code == 401
    assert stored(service) == 0


def test_without_a_secret_everything_is_refused(github, tmp_path, opened):
    github.app.webhook_secret = ""
    with Service(github, tmp_path) as service:
        assert send(service, opened).status_code == 401


def test_the_secret_alone_lets_deliveries_be_kept_until_there_is_an_app(github, tmp_path, opened):
    with Service(github, tmp_path, GITHUB_APP_ID=None, GITHUB_PRIVATE_KEY=None) as service:
        assert (send(service, opened).status_code, stored(service)) == (202, 1)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "not JSON"),
        (b"\xff\xfe\xfd", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[]", "not a JSON object"),
        (b'{"action": "opened"}', "repository"),
        (b'{"action": "opened", "issue": {"title": "x", "number": "many"}}', "issue.number"),
    ],
    ids=range(6),
)
def test_a_malformed_payload_gets_400_and_the_cause(service, opened, body, cause):
    reply = send(service, opened, body)
    assert (reply.status_code, cause in reply.text) == (400, True)


@pytest.mark.parametrize("header", ["X-GitHub-Event", "X-GitHub-Delivery"])
def test_a_missing_header_is_named(service, opened, header):
    reply = send(service, opened, **{header: ""})
    assert (reply.status_code, header in reply.text) == (400, True)


def test_an_oversized_body_gets_413(service, opened):
    assert send(service, opened, b" " * (MAX_PAYLOAD_BYTES + 1)).status_code == 413


def test_unwanted_events_pull_requests_and_our_own_writes_are_dropped(service, github, opened):
    project = opened.issue.repository
    pull_request = project.add_issue("A change", pull_request=True)
    own = opened.issue.comment("An answer\n\n<!-- knownfix:answer -->", by=github.app.login)
    project.git.commit({}, "Start")
    service.deliver(
        github.ping(), pull_request.comment("/knownfix triage"), own, project.push({}, branch="wip")
    )
    assert stored(service) == 0


def test_a_database_that_is_down_gives_503(github, tmp_path, opened):
    service = Service(github, tmp_path, DATABASE_URL=f"postgres://127.0.0.1:{free_port()}/none")
    assert send(service, opened).status_code == 503
    assert service.client.get("/readyz").status_code == 503
    assert service.client.get("/healthz").status_code == 200


def test_a_full_disk_gives_503(service, opened):
    engine = service.context.engine
    engine.dispose()
    # SQLite raises the same SQLITE_FULL at this limit as on a full disk.
    event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA max_page_count=1"))
    long = opened.issue.repository.open_issue("Long", "x" * 65_000)
    assert (send(service, long).status_code, stored(service)) == (503, 0)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(st.characters(), max_size=20),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "login"]), inner),
    max_leaves=4,
)


@given(data=st.data(), value=JSON)
def test_no_value_in_a_payload_causes_a_server_error(service, opened, data, value):
    payload = json.loads(opened.body)
    part = payload[data.draw(st.sampled_from(["issue", "repository", "installation", "sender"]))]
    part[data.draw(st.sampled_from(sorted(part)))] = value
    assert send(service, opened, json.dumps(payload).encode()).status_code in (202, 400)


def test_the_web_process_loads_no_model():
    code = "import sys, bot.web.app; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
