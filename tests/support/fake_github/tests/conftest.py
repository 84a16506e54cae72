import pytest

from tests.support.fake_github import FakeGitHub


@pytest.fixture
def github():
    with FakeGitHub() as fake:
        yield fake
