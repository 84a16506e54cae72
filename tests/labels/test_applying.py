import pytest

from classifier.issue import Issue
from knowledge.storage.database import open_database
from tests.labels.project import Project, labelled, title_on
from tests.support.reports import traceback

WORKFLOW = ["stale", "triaged", "high priority", "wontfix", "duplicate", "good first issue"]
PRACTICE = {
    "loader": ["module: data", "bug", *WORKFLOW],
    "export": ["module: onnx", "enhancement"],
    "cluster": ["oncall: distributed", "bug"],
}
EXISTING = ["bug", "enhancement", "question", "documentation", "module: rocm", "OS: Windows", "Build"]
CRASH = traceback("RuntimeError: the shard table is empty")


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    engine = open_database(f"sqlite:///{tmp_path_factory.mktemp('labels')}/knownfix.db")
    project = Project(engine)
    project.learn(labelled(90, PRACTICE))
    yield project
    engine.dispose()


@pytest.fixture
def trained(learned):
    learned.has_labels(*{label for labels in PRACTICE.values() for label in labels}, "question")
    return learned


@pytest.mark.parametrize(
    ("settings", "labels"),
    [
        ("", {"module: data", "bug"}),
        ("labels: {allow: '*'}", {"module: data", "bug"}),
        ("labels: {allow: ['module: *', high priority]}", {"module: data", "high priority"}),
        ("labels: {deny: BUG}", {"module: data"}),
        ("labels: {allow: []}", set()),
        ("labels: false", set()),
    ],
)
def test_workflow_labels_are_left_out_unless_named(trained, settings, labels):
    assert trained.labels_on("loader", settings) == labels


def test_only_labels_that_exist_are_applied_and_as_they_are_spelled(trained):
    trained.has_labels("Module: Data")
    assert trained.labels_on("loader") == {"Module: Data"}
    assert trained.labels_on("export") == set()


@pytest.mark.parametrize(
    ("present", "added"),
    [("BUG", {"module: data"}), ("question", {"module: data"}), ("oncall: distributed", {"bug"})],
)
def test_labels_already_there_are_not_repeated_or_contradicted(trained, present, added):
    assert trained.labels_on("loader", labels=(present,)) == added


def test_a_removed_label_never_comes_back(trained):
    trained.mark([500], "Module: data", "removed")
    assert trained.labels_on("loader", number=500) == {"bug"}
    assert trained.labels_on("loader", number=501) == {"bug", "module: data"}


@pytest.mark.parametrize(
    ("title", "body", "labels"),
    [
        ("Training crashes", f"ROCm 6.1 on an MI250\n{CRASH}", {"bug", "module: rocm"}),
        ("Training crashes", f"OS: Windows 11\n{CRASH}", {"bug", "OS: Windows"}),
        ("Build from source fails", "ninja: build stopped: subcommand failed.", {"Build"}),
        ("Feature request: a dark theme", "I use Windows 11.", {"enhancement"}),
        ("How do I resume from a checkpoint?", "", {"question"}),
        ("[Docs] Broken link on the first page", "", {"documentation"}),
        ("Notes from the meeting", "", set()),
    ],
)
def test_without_history_plain_facts_map_onto_existing_labels(project, title, body, labels):
    project.has_labels(*EXISTING)
    assert set(project.triage(title, body).labels) == labels


def test_a_plain_fact_makes_no_label_up(project):
    project.has_labels("wontfix")
    assert project.triage("Training crashes", f"ROCm 6.1 on Windows 11\n{CRASH}").labels == ()


def test_a_plain_rule_stops_where_maintainers_disagree(project):
    project.has_labels(*EXISTING, "module: data")
    body = f"OS: Windows 11\n{CRASH}"
    project.learn(Issue(title_on("loader", n), body, labels=("bug", "module: data")) for n in range(5))
    labels = project.triage("Training crashes", body).labels
    assert "bug" in labels
    assert "OS: Windows" not in labels
