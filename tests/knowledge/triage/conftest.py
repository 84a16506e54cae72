import pytest

from knowledge.history import Library
from knowledge.search.embedder import DEFAULT_EMBEDDER
from tests.knowledge.triage.project import Project


@pytest.fixture
def projects(engine):
    library = Library(engine, DEFAULT_EMBEDDER)
    return lambda name: Project(engine, library, name)


@pytest.fixture
def project(projects):
    return projects("example/widget")
