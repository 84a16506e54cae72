"""Whether a record of right and wrong cases supports a precision, with its uncertainty counted.

The test is a likelihood ratio: how much likelier the record is under a better precision than under the
target. By Ville's inequality, a record that is no better than the target ever reaches a ratio of 1 / RISK
with a chance of at most RISK. That holds for all its prefixes at once, so the caller may pick any of them.
With unequal weights the bound is approximate.
"""

import numpy as np
from numpy.typing import NDArray

from classifier.labels.terms import Floats

PRECISIONS = np.arange(50, 101) / 100  # that a repository may ask for
RISK = 0.1
HALF_LIFE = 1500  # issues
# The better precisions, as shares of the way from the target to 1.
_BETTER = (np.arange(20) + 0.5) / 20


def recency_weights(issues: int) -> Floats:
    """What each issue of a history counts for, oldest first. A short one may span as many years as a long."""
    return np.asarray(0.5 ** (np.arange(issues)[::-1] / min(HALF_LIFE, issues / 4)), np.float32)


def supports(right: Floats, weights: Floats, precision: float) -> NDArray[np.bool_]:
    """Per prefix of the record. No record supports a precision of 1."""
    if precision == 1:
        return np.zeros(len(right), np.bool_)
    total = np.cumsum(weights, dtype=float)
    share = np.cumsum(weights * right, dtype=float) / total
    cases = total**2 / np.cumsum(weights**2, dtype=float)  # Kish's effective sample size
    better = precision + (1 - precision) * _BETTER
    log_ratios = np.outer(cases * share, np.log(better / precision))
    log_ratios += np.outer(cases * (1 - share), np.log(1 - _BETTER))
    # Capped against overflow, far above what passes.
    return np.asarray(np.exp(np.minimum(log_ratios, 50)).mean(axis=1) >= 1 / RISK)


def supported_precision(right: Floats, weights: Floats) -> float:
    """The highest that the whole record supports, or 0."""
    return max((float(p) for p in PRECISIONS if supports(right, weights, p)[-1:].any()), default=0.0)
