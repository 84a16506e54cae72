import json

import pytest

from tests.worker.repro.conftest import own_settings, sandbox
from tests.worker.repro.toy import report, run_repro

__all__ = ["own_settings", "sandbox"]
pytestmark = pytest.mark.usefixtures("sandbox")


def test_without_a_sandbox_the_command_refuses(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = run_repro(tmp_path, [report(f"import os\nos.mkdir('{tmp_path}/ran')\n")], "--json")
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (1, "could_not_run")
    assert "install bubblewrap" in done.stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--bisect"], "need --package"),
        (["--package", "toy", "--release", "newest"], "'newest' is no version"),
        (["--python", "/bin/true"], "is no working Python"),
        (["--package", "toy @ file:///toy.whl"], "is no package's name"),
    ],
)
def test_bad_options_are_named(tmp_path, options, complaint):
    assert complaint in run_repro(tmp_path, [report()], *options).stderr


def test_a_bad_setting_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("KNOWNFIX_RUNNER_MEMORY", "plenty")
    assert run_repro(tmp_path, [report()]).stderr.startswith("knownfix: KNOWNFIX_RUNNER_MEMORY: ")
