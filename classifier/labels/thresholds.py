"""The score that a label needs, for each precision that a repository may ask for.

Each label gets the lowest threshold at which its own cases meet the target. Few cases can do that by luck,
so the choice is cross-validated, and what it would have applied must support the target.
"""

import numpy as np
from numpy.typing import NDArray

from classifier.labels.terms import Floats

PRECISIONS = np.arange(50, 101) / 100  # that a repository may ask for
RISK = 0.1
HALF_LIFE = 1500  # issues
# The better precisions, as shares of the way from the target to 1.
_BETTER = (np.arange(20) + 0.5) / 20

NEVER = 2.0
FOLDS = 4
# So many right cases that one more wrong one would still meet the target: 4 for 0.8, 9 for 0.9.
LEAST_RIGHT = np.clip(PRECISIONS / np.maximum(1 - PRECISIONS, 0.01), 3, 30).round()
# A label that nearly every issue got is right whatever the score, which then was never put to the test.
LEAST_WITHOUT = 3
# A label's sure cases must not pay for guesses: each may be twice as often wrong as the target allows.
WORST_CASE_ERRORS = 2


def set_thresholds(scores: Floats, held_out: Floats, verdicts: Floats, weights: Floats) -> Floats:
    """Per label of one role and precision. Rows are issues, and a verdict of NaN is unknown.

    `held_out` are the scores by a calibration that did not see the issue's fold.
    """
    issues, labels = np.nonzero((held_out >= 0.5) & ~np.isnan(verdicts))
    order = np.argsort(-held_out[issues, labels])
    issues, labels = issues[order], labels[order]
    ranked, right = held_out[issues, labels], verdicts[issues, labels]
    applied = np.zeros((len(ranked), len(PRECISIONS)), np.bool_)
    for fold in folds(verdicts):
        chosen = _thresholds_by_label(held_out[~fold], verdicts[~fold], weights[~fold])
        applied |= fold[issues, None] & (ranked[:, None] >= chosen[labels])
    supported = [
        _lowest(ranked[cases], supports(right[cases], weights[issues[cases]], precision))
        for cases, precision in zip(applied.T, PRECISIONS, strict=True)
    ]
    return np.maximum(_thresholds_by_label(scores, verdicts, weights), supported, dtype=np.float32)


def thresholds_at(table: Floats, precision: float) -> Floats:
    return table[:, np.searchsorted(PRECISIONS, precision - 1e-9)]


def own_thresholds(scores: Floats, right: Floats, weights: Floats) -> Floats:
    """One label's threshold per precision, taking its cases at face value."""
    is_tested = np.count_nonzero(right == 0) >= LEAST_WITHOUT
    order = np.argsort(-scores)[: np.count_nonzero(scores >= 0.5)]
    scores, right, weights = scores[order], right[order], weights[order]
    precision = np.cumsum(weights * right) / np.cumsum(weights)
    usable = is_tested & (np.cumsum(right) >= LEAST_RIGHT[:, None])
    targets = PRECISIONS[:, None]
    floors = np.minimum(1 - WORST_CASE_ERRORS * (1 - targets), 0.95)
    return _lowest(scores, usable & (precision >= targets - 1e-6) & (scores >= floors))


def folds(verdicts: Floats) -> list[NDArray[np.bool_]]:
    """Stretches of time with as many judged issues each. Random folds would split look-alike neighbours."""
    judged = np.cumsum(~np.isnan(verdicts).all(axis=1))
    return [judged * FOLDS // (judged[-1] + 1) == fold for fold in range(FOLDS)]


def recency_weights(issues: int) -> Floats:
    """What each issue counts for, oldest first. The half-life is at most a quarter of the history."""
    return np.asarray(0.5 ** (np.arange(issues)[::-1] / min(HALF_LIFE, issues / 4)), np.float32)


def supports(right: Floats, weights: Floats, precision: float) -> NDArray[np.bool_]:
    """Per prefix of a record of right and wrong cases, whether it supports the precision, if below 1.

    The test is a likelihood ratio: how much likelier the record is under a better precision than under the
    target. By Ville's inequality, a record that is no better than the target ever reaches a ratio of
    1 / RISK with a chance of at most RISK. That holds for all its prefixes at once, so the caller may pick
    any of them. With unequal weights the bound is approximate.
    """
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


def _thresholds_by_label(scores: Floats, verdicts: Floats, weights: Floats) -> Floats:
    columns = zip(scores.T, verdicts.T, ~np.isnan(verdicts.T), strict=True)
    return np.array([own_thresholds(s[known], right[known], weights[known]) for s, right, known in columns])


def _lowest(ranked: Floats, reached: NDArray[np.bool_]) -> Floats:
    """The lowest score at which the target is reached, among those that no later case ties with."""
    usable = reached & (np.diff(ranked, append=0) < 0)
    return np.asarray(np.where(usable, ranked, NEVER).min(axis=-1, initial=NEVER), np.float32)
