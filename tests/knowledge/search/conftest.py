import pytest

from tests.knowledge.search.histories import Stored


@pytest.fixture
def stored(engine):
    return Stored(engine)
