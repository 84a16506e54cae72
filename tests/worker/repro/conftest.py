import os

import pytest

from tests.support import programs
from tests.worker.repro.hosts import lock
from tests.worker.repro.toy import publish_toy
from worker.repro.host import RunnerConfig
from worker.repro.sandbox import sandbox_problem


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("KNOWNFIX_RUNNER_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("KNOWNFIX_RUNNER_CACHE", str(tmp_path / "environments"))


@pytest.fixture
def redis_server(redis_server):
    lock(redis_server)
    return redis_server


@pytest.fixture(scope="session")
def sandbox():
    programs.require("bwrap")
    if problem := sandbox_problem(RunnerConfig()):
        programs.missing(problem)


@pytest.fixture
def toy_index(sandbox, monkeypatch, tmp_path):
    """uv, here and in child processes, sees only the toy package's releases; returns their folder."""
    wheels = publish_toy(tmp_path / "wheels")
    (tmp_path / "uv.toml").write_text(f'no-index = true\nfind-links = ["{wheels}"]\n')
    monkeypatch.setenv("UV_CONFIG_FILE", str(tmp_path / "uv.toml"))
    monkeypatch.setenv("KNOWNFIX_RUNNER_PACKAGES", "toy extra")
    return wheels
