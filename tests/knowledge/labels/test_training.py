from dataclasses import replace
from random import Random

import pytest

from classifier.issue import Comment, Issue
from knowledge.labels.training import KIND, example_of, made_with
from knowledge.storage.models import trained_at
from tests.knowledge.labels.project import AREAS, Project, labelled, title_on

pytestmark = pytest.mark.system


def test_each_repository_learns_its_own_labels(project, engine):
    other = Project(engine, "example/other")
    project.learn(labelled(60))
    other.learn(labelled(60, {"loader": ["input pipeline"], "speech": ["T2S"]}))

    assert project.labels_on("loader") == {"module: data"}
    assert other.labels_on("loader") == {"input pipeline"}
    assert other.labels_on("speech") == {"T2S"}
    assert set(project.triage("Anything").label_scores) == {labels[0] for labels in AREAS.values()}


def test_an_issue_unlike_any_gets_no_label(project):
    project.learn(labelled(60))
    assert project.triage("Logo looks blurry in the footer").labels == ()


def test_the_body_counts_where_the_title_says_nothing(project):
    project.learn([replace(issue, title="Problem", body=issue.title) for issue in labelled(60)])
    assert project.triage("Problem", title_on("export")).labels == ("module: onnx",)


def test_recent_practice_wins(project):
    project.learn(labelled(180) + labelled(120, AREAS | {"export": ["oncall: export"]}))
    assert project.labels_on("export") == {"oncall: export"}


def test_a_label_that_cannot_reach_the_target_is_not_applied(project):
    random = Random(1)
    issues = labelled(240)
    project.learn(
        replace(issue, labels=(*issue.labels, "minor"))
        if issue.labels == ("module: data",) and random.random() < 0.62
        else issue
        for issue in issues
    )

    def times_applied(settings):
        return sum("minor" in project.triage(title_on("loader", -n), "", settings).labels for n in range(12))

    assert times_applied("labels: {precision: 0.9}") == 0
    assert times_applied("labels: {precision: 0.5}") >= 6


def test_the_bots_own_labels_teach_nothing_until_confirmed(project):
    project.store(labelled(30))
    guessed = project.store(labelled(60, AREAS | {"speech": ["audio"]}))
    numbers = [issue.number for issue in guessed if "audio" in issue.labels]
    project.mark(numbers, "audio", "applied")
    project.learn()
    assert "audio" not in project.triage(title_on("speech")).label_scores

    project.mark(numbers, "audio", "confirmed")
    project.learn()
    assert project.labels_on("speech") == {"audio"}


def test_removals_teach_even_where_no_label_is_left(project):
    project.learn(labelled(45))
    assert project.labels_on("export") == {"module: onnx"}

    corrected = project.store(labelled(30, {"export": []}))
    project.mark([issue.number for issue in corrected], "module: onnx", "removed")
    project.learn()
    assert project.labels_on("export") == set()


@pytest.mark.parametrize("labels", [[], ["stale"], ["needs triage"], ["bug"]])
def test_untriaged_issues_are_no_negatives(project, labels):
    project.learn(labelled(60) + labelled(60, {"export": labels}))
    assert "module: onnx" in project.labels_on("export")


def test_triaged_issues_are_negatives(project):
    project.learn(labelled(60) + labelled(60, {"export": ["triaged"]}))
    assert project.labels_on("export") == set()


@pytest.mark.parametrize(
    ("facts", "verdict"),
    [
        ({}, None),
        ({"comments": (Comment("Me too", "passer-by", "NONE"),)}, None),
        ({"state": "closed", "labels": ("bug", "stale")}, None),
        ({"state": "closed"}, False),
        ({"assignees": ("maintainer",)}, False),
        ({"comments": (Comment("Looking", "maintainer", "MEMBER"),)}, False),
    ],
)
def test_a_templates_kind_is_triage_only_once_somebody_has_handled_the_issue(facts, verdict):
    example = example_of(Issue("Crash", **{"labels": ("bug",)} | facts), {})
    assert example.verdict("module: data") is verdict
    assert (example.verdict("bug"), example.verdict("question")) == (True, False)


def test_a_running_labeller_picks_up_a_retrained_model(project):
    project.learn(labelled(30))
    assert project.labels_on("speech") == set()
    project.learn(labelled(60, AREAS | {"speech": ["audio"]}))
    assert project.labels_on("speech") == {"audio"}


def test_an_unchanged_history_is_not_learned_again(project, engine):
    def learned_at(issues):
        project.learn(issues)
        with engine.connect() as connection:
            return trained_at(connection, project.id, KIND, made_with(project.history.embedder))

    first = learned_at(labelled(12))
    assert learned_at([Issue("Nobody has labelled this")]) == first
    assert learned_at(labelled(1)) > first


@pytest.mark.parametrize("count", [0, 1, 3, 4])
@pytest.mark.parametrize("title", ["", "?", "Same title"])
def test_tiny_and_wordless_histories_train(project, count, title):
    project.learn([Issue(title, labels=("module: data",))] * count)
    assert all(0 <= score <= 1 for score in project.triage("Other words").label_scores.values())


def test_kinds_are_told_by_how_an_issue_is_written(project):
    phrases = {
        "bug": ["{} crashes", "{} gives wrong results", "Regression: {} hangs"],
        "feature": ["Add an option for {}", "Please support {}", "It would be nice to allow {}"],
        "question": ["How do I use {}?", "What is {}?", "Why is there {}?"],
    }
    project.learn(
        Issue(phrases[kind][n % 3].format(title_on("loader", f"{kind}{n}")), labels=(kind,))
        for n in range(15)
        for kind in phrases
    )
    unseen = {
        "Segfault in the tokenizer": "bug",
        "Proposal: expose the tokenizer": "feature",
        "Where can one find the tokenizer?": "question",
    }
    for title, kind in unseen.items():
        scores = project.triage(title).label_scores
        assert max(scores, key=scores.get) == kind
