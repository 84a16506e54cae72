import pytest

from tests.knowledge.labels.project import trust_rules
from tests.support.reports import ANSWERED


@pytest.fixture
def project(github, service):
    project = github.create_repository(
        labels=["needs: info", "module: cuda", "good first issue"],
        roles={"triager": "triage", "reader": "read"},
    )
    service.install(project)
    trust_rules(service, project)
    return project


@pytest.fixture
def answered(project, service):
    issue = project.open_issue(*ANSWERED).issue
    service.settle()
    assert len(issue.bot_comments) == 1
    return issue
