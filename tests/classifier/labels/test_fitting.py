import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

from classifier.labels.fitting import fit_ridge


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
