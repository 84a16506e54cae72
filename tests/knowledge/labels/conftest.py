import pytest

from tests.knowledge.labels.project import Project


@pytest.fixture
def project(engine):
    return Project(engine)
