"""From an imported history and a signed webhook to the comment, through real processes."""

import requests

from tests.support.deployment import Deployment
from tests.support.programs import wait_for
from tests.support.reports import CUDNN, DOUBLE, HISTORY, SYNC_NORM, WISH, traceback


def check_first_reports(deployment, github):
    deployment.import_history("example/project", HISTORY)
    project = github.create_repository()
    github.install(project)
    project.add_issue("An issue that the export lacks", number=5)
    # The sync fails throughout: what was imported must be enough.
    github.faults.fail(502, on="POST /graphql", times=float("inf"))
    deployment.start_all()

    wish = project.open_issue(*WISH, by="dreamer")
    reports = [
        ("Crash in the backbone", "My laptop gives\n" + traceback(SYNC_NORM, "paddle/nn/layer/norm.py")),
        ("cuDNN refuses the SSD run", "It dies here:\n" + traceback(CUDNN, "nhwc/batch_norm.py", "forward")),
        ("GPU training does not start", "With CUDA 8.0 I only get `Cuda Error: invalid device function`."),
        ("Type mismatch in conv", "My own data gives\n" + traceback(DOUBLE, "torch/nn/modules/conv.py")),
    ]
    opened = [project.open_issue(title, body, by=f"user{n}") for n, (title, body) in enumerate(reports)]
    deliveries = github.take_deliveries()
    deployment.deliver(*deliveries, *deliveries)
    wait_for(lambda: all(delivery.issue.bot_comments for delivery in opened), 400)
    wait_for(lambda: f"#{wish.issue.number}: silent" in deployment.logs())

    (paddle,), (cudnn,), (device,), (double,) = ([c.body for c in d.issue.bot_comments] for d in opened)
    assert "GPU version" in paddle and "/issues/1" in paddle
    assert "P100" in cudnn and "V100" in cudnn and "/issues/2" in cudnn
    assert "CUDA_VERSION" in device.replace("\\", "") and "/issues/3" in device
    assert "flags.cmake" not in device
    assert ".float()" in double and "solved" not in double.lower()
    assert not wish.issue.bot_comments
    return opened


def test_each_known_error_gets_one_right_comment(github, set_up, tmp_path):
    with Deployment(tmp_path, github.environment() | set_up) as deployment:
        opened = check_first_reports(deployment, github)

        assert f"[delivery:{opened[0].guid}]" in deployment.logs()
        assert requests.get(f"{deployment.url}/dashboard").status_code == 401
        assert "example/project" in requests.Session().get(deployment.sign_in_link()).text
        assert [deployment.terminate(name) for name in deployment.names] == [0] * len(deployment.names)
        token = (tmp_path / "home" / "admin-token").read_text()
        for secret in (
            token,
            github.app.webhook_secret,
            github.app.pem.splitlines()[1],
            *github.world.tokens,
        ):
            assert secret not in deployment.logs()
