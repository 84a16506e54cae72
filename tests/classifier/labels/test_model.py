import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, random_array

from classifier.issue import Issue
from classifier.labels.fitting import fit_ridge
from classifier.labels.model import named_in, style_of, style_priors
from classifier.labels.names import kind_of, role_of
from classifier.labels.terms import FIELD_SHIFT, Vocabulary, terms_of
from classifier.labels.thresholds import NEVER, own_thresholds, thresholds_at
from classifier.report import read_report
from knowledge.labels.marks import load_marks, mark_labels
from knowledge.storage.models import load_model, models, save_model
from knowledge.storage.repositories import ensure_by_name

ROLES = {
    "workflow": "Stale|triaged|triage review|priority: P1|P0|won't fix|duplicate|good first issue|help wanted"
    "|stat:awaiting response|needs reproduction|Under Investigation|status/close|重复",
    "kind": "bug|type:bug|kind/feature|Feature Request|enhancement :sparkles:|C-bug|type/question 提问|usage",
    "area": "module: cuda|oncall: jit|comp:lite|Windows x64|T2S|performance|module: state_dict|new-model",
}


@pytest.mark.parametrize("role", ROLES)
def test_a_name_tells_its_role(role):
    assert [name for name in ROLES[role].split("|") if role_of(name) != role] == []


def test_kinds_go_by_many_names():
    assert list(map(kind_of, ["Type: Bug 🐛", "enhancement", "type:support"])) == [
        "bug",
        "feature",
        "question",
    ]


def test_a_title_may_name_a_label():
    labels = ["module: mps", "module: cuda graphs", "module: optimizer", "module: cuda", "🐛"]
    assert named_in("[MPS] Optimizers break CUDAGraph", labels[:3]) == [True, False, True]
    assert named_in("cuda_graph is slow", labels) == [False, True, False, True, False]


def threshold(scores, right, precision, weights=None, without=3):
    """Beside `without` issues that plainly do not have the label."""
    columns = (
        [*scores, *[0] * without],
        right + [0] * without,
        (weights or [1] * len(right)) + [1] * without,
    )
    return thresholds_at(own_thresholds(*np.array(columns, np.float32))[None], precision)[0]


def test_a_threshold_is_the_lowest_score_that_keeps_the_precision():
    scores, right = np.linspace(0.99, 0.80, 20), [1] * 12 + [0] * 8
    assert threshold(scores, right, 0.8) == pytest.approx(0.85)
    assert threshold(scores, right, 0.6) == pytest.approx(0.80)
    assert threshold(scores, right[::-1], 0.8) == NEVER


@pytest.mark.parametrize(("precision", "needed"), [(0.5, 3), (0.8, 4), (0.9, 9), (1, 30)])
def test_a_few_lucky_cases_set_no_threshold(precision, needed):
    assert threshold([0.99] * (needed - 1), [1] * (needed - 1), precision) == NEVER
    assert threshold([0.99] * needed, [1] * needed, precision) == pytest.approx(0.99)


def test_a_label_that_every_issue_got_sets_no_threshold():
    assert threshold([0.99] * 40, [1] * 40, 0.8, without=0) == NEVER


def test_recent_cases_outweigh_old_ones():
    scores, right = [0.9] * 20, [1] * 18 + [0] * 2
    assert threshold(scores, right, 0.8) == pytest.approx(0.9)
    assert threshold(scores, right, 0.8, [0.1] * 18 + [1] * 2) == NEVER


def test_thresholds_are_set_on_scores_that_knew_nothing_of_later_labels():
    random = np.random.default_rng(0)
    terms = random_array((64, 30), density=0.3, format="csr", dtype=np.float32, rng=random)
    vectors, targets = random.random((64, 4), np.float32), random.random((64, 2), np.float32).round()
    changed = np.concatenate([targets[:40], 1 - targets[40:]])
    prior = random.random((4, 2), np.float32)
    one, other = (fit_ridge(terms, vectors, labels, prior).replayed for labels in (targets, changed))
    assert np.array_equal(one[:41], other[:41])
    assert not np.allclose(one[44:], other[44:])


def test_the_prior_speaks_until_the_history_overrules_it():
    terms = csr_array((200, 1), dtype=np.float32)
    ones = np.ones((200, 1), np.float32)
    ridge = fit_ridge(terms, ones, 0 * ones, np.array([[0.7]], np.float32))
    assert ridge.replayed[0, 0] == pytest.approx(0.7)
    assert abs(ridge.replayed[-1, 0]) < 0.05
    assert abs(ridge.dense_weights[0, 0]) < 0.05


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Regression: the loader crashes", "type: bug"),
        ("It would be nice to add streaming", "enhancement"),
        ("How do I resume my training?", "question"),
    ],
)
def test_wording_leans_to_a_kind_before_any_history(title, kind):
    labels = ["module: cuda", "type: bug", "enhancement", "question"]
    issue = Issue(title, "")
    style = style_of(issue, read_report(issue))
    leaning = style @ style_priors(labels, len(style))
    assert labels[leaning.argmax()] == kind
    assert leaning[0] == 0


def test_the_opening_is_what_a_reader_sees_first():
    def opening(body):
        terms = terms_of(Issue("", body))
        return terms[terms >> FIELD_SHIFT == 3].tolist()

    hidden = f"<!-- {'Read the guide first. ' * 20}-->\n<details>\n\n### Issue type\n\n<b>Support</b>"
    assert opening(hidden) == opening("Issue type: Support") != opening("Issue type: Bug")


@given(st.text(), st.text())
def test_any_text_gives_finite_features(title, body):
    issue = Issue(title, body)
    terms = terms_of(issue)
    columns, values = Vocabulary.of([terms, terms]).weigh(terms)
    assert len(columns) == len(terms)
    assert np.isfinite([*values, *style_of(issue, read_report(issue))]).all()


def test_models_are_arrays_beside_the_name_of_what_made_them(any_engine):
    with any_engine.begin() as connection:
        owner = ensure_by_name(connection, "example/project").id
        save_model(connection, owner, "labels", "one embedder", {"weights": np.arange(3)})
        assert load_model(connection, owner, "labels", "one embedder")["weights"].tolist() == [0, 1, 2]
        assert load_model(connection, owner, "labels", "another") is None

        pickled = io.BytesIO()
        np.savez(pickled, weights=np.array([{}], object))
        connection.execute(models.update().values(arrays=pickled.getvalue()))
        with pytest.raises(ValueError, match="pickle"):
            load_model(connection, owner, "labels", "one embedder")
        with pytest.raises(ValueError, match="pickle"):
            save_model(connection, owner, "labels", "one embedder", {"weights": np.array([{}], object)})


def test_the_last_mark_of_a_label_stands(any_engine):
    with any_engine.begin() as connection:
        owner = ensure_by_name(connection, "example/project").id
        mark_labels(connection, owner, 7, ["bug", "cuda"], "applied")
        mark_labels(connection, owner, 7, ["cuda"], "removed")
        mark_labels(connection, owner, 8, ["bug"], "confirmed")
        assert load_marks(connection, owner, 7) == {7: {"bug": "applied", "cuda": "removed"}}
