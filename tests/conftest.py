import pytest
from hypothesis import HealthCheck, settings

from knowledge.storage.database import open_database
from knowledge.storage.repositories import ensure_by_name
from tests.support import programs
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


@pytest.fixture
def engine(tmp_path):
    engine = open_database(f"sqlite:///{tmp_path}/knownfix.db")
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
        url = f"sqlite:///{tmp_path}/knownfix.db"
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
