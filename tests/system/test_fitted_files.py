"""A whole fit, with the real model, gives what is committed."""

import numpy as np
from scipy.special import expit

from evaluation import fit
from knowledge.docs import matching


def test_the_committed_docs_weights_judge_as_a_new_fit_does():
    signals, answers = fit.docs_examples()
    fitted, committed = (
        expit([sum(weights[name] * value for name, value in found.items()) for found in signals])
        for weights in (fit.fit_docs(signals, answers), matching.weights())
    )
    # Not the weights: with and without bfloat16 a passage more or less is found, which shifts them.
    assert np.mean(abs(fitted - committed)) < 0.05
