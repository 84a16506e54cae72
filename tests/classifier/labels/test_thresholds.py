import numpy as np
import pytest

from classifier.labels.thresholds import (
    NEVER,
    RISK,
    own_thresholds,
    set_thresholds,
    supported_precision,
    supports,
    thresholds_at,
)


def record(right, wrong=0):
    return np.array([0] * wrong + [1] * right, np.float32), np.ones(right + wrong, np.float32)


@pytest.mark.parametrize(("precision", "needed"), [(0.8, 16), (0.9, 34)])
def test_a_flawless_record_must_be_long_enough(precision, needed):
    assert supported_precision(*record(needed - 1)) < precision <= supported_precision(*record(needed))


def test_the_bound_nears_the_share_of_a_long_record():
    assert supported_precision(*record(0)) == 0
    assert supported_precision(*record(17, 3)) < supported_precision(*record(170, 30)) < 0.8
    assert supported_precision(*record(17_000, 3000)) == 0.84
    assert supported_precision(*record(20_000)) == 0.99


def test_faded_cases_do_not_lengthen_a_record():
    right, weights = record(40)
    weights[:-5] = 0.01
    assert supported_precision(right, weights) < 0.8


@pytest.mark.parametrize("precision", [0.6, 0.8, 0.9])
def test_a_record_at_the_target_seldom_passes_wherever_it_is_cut(precision):
    records = (np.random.default_rng(0).random((400, 300)) < precision).astype(np.float32)
    passed = [supports(right, np.ones_like(right), precision).any() for right in records]
    assert 0 < np.mean(passed) <= RISK


def labels_with_a_threshold(chance_of_right):
    """Of 50 labels, each scored high on eight issues."""
    random = np.random.default_rng(0)
    scored = np.arange(400)[:, None] % 50 == np.arange(50)
    scores = (scored * random.uniform(0.7, 1, scored.shape)).astype(np.float32)
    verdicts = (scored & (random.random(scored.shape) < chance_of_right)).astype(np.float32)
    table = set_thresholds(scores, scores, verdicts, np.ones(400, np.float32))
    return np.count_nonzero(thresholds_at(table, 0.8) < NEVER)


def test_the_luckiest_of_many_poor_labels_get_no_threshold():
    assert labels_with_a_threshold(0.65) == 0


def test_rare_labels_that_are_right_support_each_other():
    assert labels_with_a_threshold(0.97) >= 45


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
