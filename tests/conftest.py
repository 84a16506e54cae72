import gc
import os
from functools import cache
from urllib.request import getproxies

import jwt
import pytest
from hypothesis import HealthCheck, settings

from knowledge.search.embedder import DEFAULT_EMBEDDER, load_embedder
from knowledge.storage.database import open_database
from knowledge.storage.repositories import ensure_by_name
from tests.support import programs
from tests.support.databases import sqlite_in
from tests.support.fake_github import FakeGitHub

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# With torch and every test loaded, a full collection takes most of a second.
gc.set_threshold(20_000, 10, 100)
# Our servers are never behind a proxy, and `requests` is slow to look for one.
os.environ["no_proxy"] = "127.0.0.1," + getproxies().get("no", "")


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(config, items):
    """Whatever lies in tests/system, or runs a script in the sandbox, is a system test."""
    for item in items:
        if item.path.is_relative_to(config.rootpath / "tests/system") or "sandbox" in item.fixturenames:
            item.add_marker(pytest.mark.system)


@pytest.fixture(scope="session", autouse=True)
def remembered_results():
    """Within a run, the real model embeds a list of texts once, and a private key is validated once."""
    embedder = load_embedder(DEFAULT_EMBEDDER)
    embed = cache(embedder.embed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(embedder, "embed", lambda texts: embed(tuple(texts)).copy())
        patch.setattr(jwt.algorithms, "load_pem_private_key", cache(jwt.algorithms.load_pem_private_key))
        yield


@pytest.fixture
def engine(tmp_path):
    engine = open_database(sqlite_in(tmp_path))
    yield engine
    engine.dispose()


@pytest.fixture(scope="session")
def postgres():
    with programs.Postgres() as server:
        yield server


@pytest.fixture
def redis_server():
    with programs.Redis() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def any_engine(request, tmp_path):
    """For the storage contract, which both databases must keep."""
    if request.param == "sqlite":
        url = sqlite_in(tmp_path)
    else:
        url = request.getfixturevalue("postgres").new_database()
    engine = open_database(url)
    yield engine
    engine.dispose()


@pytest.fixture
def github():
    with FakeGitHub() as fake:
        yield fake


@pytest.fixture
def repository(engine):
    with engine.begin() as connection:
        return ensure_by_name(connection, "example/project")


@pytest.fixture
def service(github, tmp_path):
    from tests.support.service import Service  # slow to import, and most tests do without

    with Service(github, tmp_path) as service:
        yield service


@pytest.fixture(params=["embedded", "redis-and-postgresql"])
def set_up(request):
    """The settings that tell the two set-ups apart."""
    if request.param == "embedded":
        return {}
    database = request.getfixturevalue("postgres").new_database()
    return {"DATABASE_URL": database, "REDIS_URL": request.getfixturevalue("redis_server").url}
