"""Who may ask, what runs, and how each way of not getting a result is told."""

import json
import ssl

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from classifier.facts import Report
from tests.support.service import Service
from tests.worker.repro.hosts import RUNNERS, PlayedRunner, ask, status, toy_project, wanted
from tests.worker.repro.toy import SCRIPT, report
from worker.actions.log import list_actions
from worker.commands import CannotError
from worker.queue.kinds import SYNC
from worker.repro.messages import Script, connect
from worker.repro.orders import imported_packages, make_order, reported_script

pytestmark = pytest.mark.system

OTHER_SCRIPT = "import toy\nprint(toy.add(3, 4))\n"


@pytest.fixture
def runner(redis_server):
    """One that is free, but does not start what it is handed."""
    return PlayedRunner(redis_server).offer()


@pytest.fixture
def bot(github, tmp_path, redis_server, runner):
    settings = {"REDIS_URL": redis_server.url, "repro_queue_limit": 3, "repro_runners": RUNNERS}
    with Service(github, tmp_path, **settings) as service:
        yield service


def impatient(bot, **settings):
    bot.context.config = bot.context.config.model_copy(update=settings)


def test_it_is_off_until_the_repository_switches_it_on(bot):
    assert status(bot, ask(bot, toy_project(bot, enabled=False)), "Reproducers are off")


def test_it_is_off_until_the_operator_has_redis(service):
    assert status(service, ask(service, toy_project(service)), "REDIS_URL")


def test_it_needs_write_access(bot, redis_server):
    project = toy_project(bot)
    assert not ask(bot, project, by="reporter").bot_comments
    assert status(bot, ask(bot, project, "/knownfix bisect", by="helper"), "You need write access")
    assert not wanted(redis_server)


@pytest.mark.parametrize(
    ("command", "body", "reply"),
    [
        ("/knownfix repro", "It fails.", "I found no script"),
        ("/knownfix repro", f"It fails.\n<!--\n```python\n{SCRIPT}```\n-->", "I found no script"),
        ("/knownfix repro", f'It fails.\n\n<div title="\n```python\n{SCRIPT}```\n">', "does not show all"),
        ("/knownfix repro", "It fails.\n\n[a]: /b '\nimport toy\ntoy.add(1, 2)\n'", "does not show all"),
        ("/knownfix repro --index-url=x", None, "is neither a version"),
        ("/knownfix bisect 1.0 1.2 1.4", None, "at most 2 different releases"),
        ("/knownfix bisect 1.0 1.0.0", None, "at most 2 different releases"),
        ("/knownfix repro\n```ruby\nputs 1\n```", None, "`python` or `shell`"),
        (f"/knownfix repro\n```python\n{'pass;' * 9000}\n```", None, "longer than 40,000"),
    ],
    ids=lambda value: (value or "")[:24],
)
def test_what_cannot_be_run_is_refused(bot, redis_server, command, body, reply):
    assert status(bot, ask(bot, toy_project(bot), command, body), reply)
    assert not wanted(redis_server)


@pytest.mark.parametrize(
    ("command", "queue"),
    [
        ("/knownfix repro", "cpu"),
        ("/knownfix repro --gpu v1.4", "gpu.any"),
        ("/knownfix repro --gpu V100 1.4", "gpu.v100"),
        ("/knownfix bisect 1.0, 1.4 --gpu=4090", "gpu.4090"),
        ("/knownfix repro\r\n\r\n```py\r\nimport toy\r\ntoy.cuda()\r\n```", "gpu.any"),
        ("/knownfix repro --cpu\n```bash\npython -c 'import toy; toy.cuda()'\n```", "cpu"),
    ],
)
def test_a_job_waits_in_the_queue_of_its_kind(bot, runner, command, queue):
    runner.offer(queue)
    assert status(bot, ask(bot, toy_project(bot), command), "queued")
    assert runner.handed(queue)


@pytest.mark.parametrize("while_queued", [False, True])
def test_a_script_that_was_edited_after_the_command_is_refused(bot, redis_server, while_queued):
    issue = toy_project(bot).add_issue("add() fails", report())
    issue.comment("/knownfix repro")
    if while_queued:
        bot.settle()
    issue.edit(body=report(OTHER_SCRIPT))
    assert status(bot, issue, "edited after the command")
    assert not wanted(redis_server)


def test_a_secret_that_is_edited_out_of_a_waiting_script_is_not_posted_again(bot):
    issue = toy_project(bot).add_issue("add() fails", report(f"key = 'plumtreeotter'\n{SCRIPT}"))
    issue.comment("/knownfix repro")
    assert "plumtreeotter" in status(bot, issue, "queued")
    issue.edit(body=report())
    assert "plumtreeotter" not in status(bot, issue, "edited after the command")


def test_an_edit_that_slips_into_the_commands_own_delivery_is_refused(bot, redis_server):
    issue = toy_project(bot).add_issue("add() fails", report())
    command = issue.add_comment("/knownfix repro")
    bot.github.advance(3)
    issue.edit(body=report(OTHER_SCRIPT))
    command.announce("created", "maintainer")
    assert status(bot, issue, "changed just after the command")


def test_an_edit_of_the_maintainers_own_script_is_refused(bot):
    issue = toy_project(bot).add_issue("add() fails", report())
    given = issue.comment(f"/knownfix repro\n```python\n{SCRIPT}```").comment
    given.edit(f"/knownfix repro\n```python\n{OTHER_SCRIPT}```")
    assert status(bot, issue, "edited after the command")


def test_an_edit_beside_the_script_does_no_harm(bot, redis_server):
    issue = toy_project(bot).add_issue("add() fails", report())
    issue.comment("/knownfix repro")
    issue.edit(body=f"Thanks for looking.\n\n{report()}")
    status(bot, issue, "queued")
    assert "queued" in status(bot, issue, "Reproducer")
    assert len(wanted(redis_server)) == 1


@pytest.mark.parametrize("settings", ["mode: off\nrepro: true", "comments: false\nrepro: false"])
def test_switching_off_withdraws_a_waiting_job(bot, redis_server, settings):
    project = toy_project(bot)
    issue = ask(bot, project)
    project.push({".github/knownfix.yml": settings})
    bot.request(SYNC, project)
    bot.hurry()
    bot.settle()
    assert "switched off" in issue.bot_comments[0].body
    assert not wanted(redis_server)


def test_deleting_the_command_withdraws_a_waiting_job(bot, redis_server):
    issue = toy_project(bot).add_issue("add() fails", report())
    command = issue.comment("/knownfix repro").comment
    bot.settle()
    command.delete()
    bot.settle()
    bot.hurry()
    bot.settle()
    assert "command was deleted" in issue.bot_comments[0].body
    assert not wanted(redis_server)


@pytest.mark.parametrize("started", [False, True])
def test_a_deleted_issues_script_is_neither_run_nor_kept(bot, redis_server, runner, started):
    issue = ask(bot, toy_project(bot))
    (token,) = wanted(redis_server)
    if started:
        runner.redis.rename(runner.keys.wanted(token), runner.keys.progress(token))
    issue.delete()
    bot.settle()
    bot.hurry()
    bot.settle()
    assert not wanted(redis_server)
    assert not runner.handed()
    assert not bot.read(list_actions, number=issue.number)


def test_a_command_is_obeyed_in_shadow_mode_and_on_a_muted_issue(bot):
    project = toy_project(bot, {".github/knownfix.yml": "mode: shadow\nrepro: true"})
    assert status(bot, ask(bot, project, "/knownfix mute\n/knownfix repro"), "queued")


def test_the_certificate_of_redis_is_checked():
    connection = connect("rediss://127.0.0.1/0").connection_pool.make_connection()
    assert (connection.cert_reqs, connection.check_hostname) == (ssl.CERT_REQUIRED, True)


def test_the_daily_quota_and_a_full_queue_are_told(bot):
    project = toy_project(bot, daily_quota=2)
    replies = [ask(bot, project).bot_comments[0].body for _ in range(3)]
    assert ["queued" in reply for reply in replies] == [True, True, False]
    assert "quota of 2 reproducers" in replies[2]
    project.push({".github/knownfix.yml": "comments: false\nrepro: true"})
    assert status(bot, ask(bot, project), "queued")
    assert status(bot, ask(bot, project), "queue of reproducers is full")


def test_a_job_that_nobody_takes_is_withdrawn_and_uses_no_quota(bot, redis_server):
    impatient(bot, repro_wait_seconds=1)
    project = toy_project(bot, daily_quota=1)
    for _ in range(2):
        assert status(bot, ask(bot, project), "No runner took the job in 1 s")
    assert not wanted(redis_server)


def test_a_kind_of_gpu_that_no_runner_has_is_told_soon(bot):
    impatient(bot, repro_lost_seconds=1)
    issue = ask(bot, toy_project(bot), "/knownfix repro --gpu h100")
    assert status(bot, issue, "No runner with a GPU of the kind `h100` has been online")


def test_a_redis_that_loses_the_job_or_stays_down_is_told(bot, redis_server):
    project = toy_project(bot)
    issue = ask(bot, project)
    PlayedRunner(redis_server).report(*wanted(redis_server), "{}")
    status(bot, issue, "running")
    redis_server.client.flushall()
    assert status(bot, issue, "Redis lost the job")
    redis_server.stop()
    impatient(bot, repro_wait_seconds=1)
    assert status(bot, ask(bot, project), "No runner took the job")


def answer_as_runner(bot, redis_server, result):
    issue = ask(bot, toy_project(bot))
    (token,) = wanted(redis_server)
    PlayedRunner(redis_server).report(token, result)
    return issue


@pytest.mark.parametrize(
    "result",
    [
        "not JSON",
        json.dumps({"done": True, "runs": [{"verdict": "fixed"}]}),
        json.dumps({"done": True, "runs": [{"verdict": "passed", "release": "1.0 @everyone"}]}),
        json.dumps({"done": True, "padding": "x" * 2_000_000}),
    ],
    ids=["no JSON", "verdict", "release", "size"],
)
def test_a_result_of_the_wrong_shape_is_not_shown(bot, redis_server, result):
    assert status(bot, answer_as_runner(bot, redis_server, result), "result cannot be read")


def test_a_runners_words_stay_text(bot, redis_server):
    words = (
        f"| ```\n</details> <img src=x> @everyone closes #1 [a](//b.example) ghp_{'aB3' * 12}\n/knownfix mute"
    )
    error = {"headline": words, "fingerprint": "", "gist": ""}
    run = {"verdict": "different_error", "release": "1.0", "error": error, "versions": {"toy": words}}
    run |= dict.fromkeys(("reason", "output", "gpu", "driver"), words)
    result = json.dumps({"done": True, "runs": [run], "problem": words})
    body = status(bot, answer_as_runner(bot, redis_server, result), "done")
    tokens = MarkdownIt("commonmark").enable("table").parse(body)
    spans = [span for token in tokens for span in token.children or ()]
    assert not [span for span in spans if span.type in ("link_open", "html_inline")]
    assert not [
        span for span in spans if span.type == "text" and ("@" in span.content or "#1" in span.content)
    ]
    assert sum(token.content.count("</details>") for token in tokens if token.type == "html_block") == 2
    assert "ghp_" not in body and "\n/knownfix" not in body


@pytest.mark.parametrize(
    "body",
    [
        "```python\nprint(np.ones(2) < 3, '<b>', 'a &amp; b')\n```",
        "```python\nLLM('a').generate('b', SamplingParams())\n```",
        "I ran\n\nimport torch\nif __name__ == '__main__':\n    print(torch.ones(2)*2*3)",
        "<details><summary>Code</summary>\n\n```\n>>> import jax\n>>> jax.devices()\n[]\n```\n</details>",
    ],
)
def test_a_script_that_the_page_shows_is_accepted(body):
    assert reported_script(body)


def test_imports_are_read_from_python_and_shell():
    text = (
        "import os, numpy as np, torch.nn\nfrom sklearn.svm import SVC\npython -c 'import paddle; import cv2'"
    )
    expected = ["numpy", "torch", "scikit-learn", "paddlepaddle", "opencv-python"]
    assert imported_packages(Script(text=text, language="shell")) == expected


@given(
    st.lists(
        st.sampled_from(["import ", "from ", "_a", "é", "x.y", ",", "\n", "```", "<a ", '"', "f(1)", " "])
    )
)
def test_any_text_gives_an_order_or_a_refusal(pieces):
    text = "".join(pieces)
    try:
        script = reported_script(text) or Script(text=text)
    except CannotError:
        return
    assert make_order(script, Report(), timeout=1, gpu=None).script == script
