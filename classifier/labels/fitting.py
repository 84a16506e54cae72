"""Trains the label model: ridge scores, then chances by logistic regression, then thresholds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from classifier.facts import Report
from classifier.labels.model import (
    EVIDENCE_COUNT,
    Example,
    LabelModel,
    TermTable,
    chances,
    dense_features,
    evidence,
    is_telling,
    named_in,
    style_of,
    style_priors,
)
from classifier.labels.names import role_of
from classifier.labels.terms import FIELD_SHIFT, TITLE_WORDS, Floats, Vocabulary, terms_of
from classifier.labels.thresholds import HALF_LIFE, PRECISIONS, folds, recency_weights, set_thresholds

PENALTY = 1.2
# Labelling drifts: two issues count as less alike the further apart they are, down to a lasting share.
DRIFT_ISSUES = 3000
LASTING_SHARE = 0.15
DENSE_COLUMNS = 1000
ROWS_AT_ONCE = 500
REPLAY_STEPS = 128

MIN_USES = 3
MAX_LABELS = 400
MAX_WEIGHTS = 500_000
MIN_SHARE = 0.15
CALIBRATION_C = 0.5
WARM_UP = 0.25  # the share of the history on which the replayed model knows too little to be judged


def fit_labels(examples: Sequence[Example], vectors: Floats, reports: Sequence[Report]) -> LabelModel | None:
    """Learn from examples, oldest first; None if no label was used often enough.

    `reports` are those of the newest examples: reading all would take longer than the training.
    """
    uses = Counter(label for example in examples for label in sorted(example.given))
    labels = sorted(label for label, count in uses.most_common(MAX_LABELS) if count >= MIN_USES)
    if not labels:
        return None
    targets = np.array([[example.verdict(label) for label in labels] for example in examples], np.float32)
    roles = np.array([role_of(label) for label in labels])
    vocabulary, terms = _term_matrix(examples)
    centre = vectors.sum(axis=0) / np.float32(max(1, vectors.any(axis=1).sum()))
    usual_style, styles = _styles(reports, examples)
    # Padded to the columns of `dense_features`.
    prior = np.pad(style_priors(labels, len(usual_style)), ((len(centre), 1), (0, 0)))
    ridge = fit_ridge(terms, dense_features(vectors, centre, styles), targets, prior)
    counts = _TitleWordCounts(terms, vocabulary, len(labels))
    best_shares, base_rates = np.zeros_like(targets), np.zeros_like(targets)
    for step in _replay_steps(len(examples)):
        best_shares[step], base_rates[step] = counts.best_shares(step), counts.base_rates()
        counts.add(step, targets[step])

    later = slice(int(len(examples) * WARM_UP), None)
    named = np.array([named_in(example.issue.title, labels) for example in examples[later]])
    replayed = evidence(ridge.replayed[later], best_shares[later], named, base_rates[later], roles)
    verdicts = targets[later]
    weights = recency_weights(len(examples))[later]
    calibration = np.zeros((len(labels), EVIDENCE_COUNT, EVIDENCE_COUNT), np.float32)
    thresholds = np.zeros((len(labels), len(PRECISIONS)), np.float32)
    for role in set(roles):
        peers = roles == role
        calibration[peers], thresholds[peers] = _fit_role(replayed[:, peers], verdicts[:, peers], weights)
    return LabelModel(
        labels=np.array(labels),
        roles=roles,
        vocabulary=vocabulary,
        term_weights=_largest(ridge.term_weights),
        term_shares=counts.table(),
        centre=centre,
        usual_style=usual_style,
        dense_weights=ridge.dense_weights,
        base_rates=counts.base_rates(),
        calibration=calibration,
        thresholds=thresholds,
        clashes=_clashes(targets),
    )


@dataclass(frozen=True, slots=True)
class Ridge:
    term_weights: Floats
    dense_weights: Floats
    replayed: Floats  # per issue and label, the prediction from the steps before the issue's own


def fit_ridge(terms: csr_array, vectors: Floats, targets: Floats, prior: Floats) -> Ridge:
    """Ridge regression for all labels at once. Rows run from old to new; a target of NaN is unknown.

    The leading rows of a Cholesky factor are the factor of the earlier history. So one factorisation gives
    the final model and, for every issue, what a model trained only on earlier issues would have said.
    The weights of `vectors` shrink towards `prior`, those of `terms` towards zero.
    """
    factor = cholesky(_kernel(terms, vectors).T, overwrite_a=True, check_finite=False).T
    replayed, residuals = vectors @ prior, np.zeros_like(targets)
    for step in _replay_steps(len(targets)):
        replayed[step] += factor[step, : step.start] @ residuals[: step.start]
        errors = np.nan_to_num(targets[step] - replayed[step])
        residuals[step] = solve_triangular(factor[step, step], errors, lower=True, check_finite=False)
    shares = solve_triangular(factor.T, residuals, check_finite=False)
    shares *= _fading(np.arange(len(targets), 0, -1))[:, None]
    return Ridge(terms.T @ shares, prior + vectors.T @ shares, replayed)


def _replay_steps(count: int) -> list[slice]:
    edges = np.unique(np.linspace(0, count, REPLAY_STEPS + 1).astype(int)).tolist()
    return [slice(start, stop) for start, stop in pairwise(edges)]


def _kernel(terms: csr_array, vectors: Floats) -> Floats:
    """The lower triangle of the kernel matrix. Common terms multiply faster as dense columns."""
    count = len(vectors)
    by_use = np.argsort(-np.bincount(terms.indices, minlength=terms.shape[1]))
    dense = np.hstack([terms[:, by_use[:DENSE_COLUMNS]].toarray(), vectors])
    sparse = terms[:, by_use[DENSE_COLUMNS:]]
    fading = _fading(np.abs(np.arange(1 - count, count)))
    by_distance = np.lib.stride_tricks.sliding_window_view(fading, count)[::-1]
    kernel = np.zeros((count, count), np.float32)
    for start in range(0, count, ROWS_AT_ONCE):
        rows, earlier = slice(start, start + ROWS_AT_ONCE), slice(start + ROWS_AT_ONCE)
        products = dense[rows] @ dense[earlier].T + (sparse[rows] @ sparse[earlier].T).toarray()
        kernel[rows, earlier] = products * by_distance[rows, earlier]
    kernel[np.diag_indices(count)] += PENALTY
    return kernel


def _fading(distances: np.typing.NDArray[np.intp]) -> Floats:
    return np.asarray(LASTING_SHARE + (1 - LASTING_SHARE) * np.exp(-distances / DRIFT_ISSUES), np.float32)


def _term_matrix(examples: Sequence[Example]) -> tuple[Vocabulary, csr_array]:
    documents = [terms_of(example.issue) for example in examples]
    vocabulary = Vocabulary.of(documents)
    columns, values = zip(*map(vocabulary.weigh, documents), strict=True)
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    arrays = (np.concatenate(values), np.concatenate(columns).astype(np.int32), starts)
    return vocabulary, csr_array(arrays, shape=(len(examples), len(vocabulary.terms)))


class _TitleWordCounts:
    """How often each word of a title went with each label so far, the recent issues counting more."""

    def __init__(self, terms: csr_array, vocabulary: Vocabulary, labels: int) -> None:
        self._terms = len(vocabulary.terms)
        # Title words sort first in the vocabulary.
        self._titles = terms[:, : np.count_nonzero(vocabulary.terms >> FIELD_SHIFT == TITLE_WORDS)].sign()
        self._given, self._judged = np.zeros((2, self._titles.shape[1], labels), np.float32)
        self._all_given, self._all_judged = np.zeros((2, labels), np.float32)

    def add(self, step: slice, targets: Floats) -> None:
        fading = 0.5 ** (len(targets) / HALF_LIFE)
        given, judged = np.nan_to_num(targets), (~np.isnan(targets)).astype(np.float32)
        self._given = self._given * fading + self._titles[step].T @ given
        self._judged = self._judged * fading + self._titles[step].T @ judged
        self._all_given = self._all_given * fading + given.sum(axis=0)
        self._all_judged = self._all_judged * fading + judged.sum(axis=0)

    def base_rates(self) -> Floats:
        return np.asarray((self._all_given + 0.5) / (self._all_judged + 1), np.float32)

    def best_shares(self, step: slice) -> Floats:
        titles = self._titles[step]
        best = np.zeros((titles.shape[0], len(self._all_given)), np.float32)
        worded = np.diff(titles.indptr) > 0
        best[worded] = np.maximum.reduceat(self._shares(titles.indices), titles.indptr[:-1][worded])
        return best

    def table(self) -> TermTable:
        shares = np.zeros((self._terms, len(self._all_given)), np.float32)
        shares[: len(self._given)] = self._shares(np.arange(len(self._given)))
        return TermTable.of(shares, shares > 0)

    def _shares(self, words: NDArray[np.intp]) -> Floats:
        shares = self._given[words] / (self._judged[words] + 1.5)
        return np.asarray(shares * (shares >= MIN_SHARE), np.float32)


def _styles(reports: Sequence[Report], examples: Sequence[Example]) -> tuple[Floats, Floats]:
    """The mean style, and each example's difference from it: zero where it has no report."""
    unread = len(examples) - len(reports)
    styles = np.array([style_of(e.issue, r) for e, r in zip(examples[unread:], reports, strict=True)])
    usual = styles.mean(axis=0)
    return usual, np.pad(styles - usual, ((unread, 0), (0, 0)))


def _fit_role(replayed: Floats, verdicts: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The calibration that the labels of one role share, and their thresholds."""
    recency = (0.5 ** (np.arange(len(verdicts))[::-1] / HALF_LIFE)).astype(np.float32)
    held_out = np.zeros_like(verdicts)
    for fold in folds(verdicts):
        without = _calibrate(replayed[~fold], verdicts[~fold], recency[~fold])
        held_out[fold] = chances(replayed[fold], without[None])
    calibration = _calibrate(replayed, verdicts, recency)[None]
    return calibration, set_thresholds(chances(replayed, calibration), held_out, verdicts, weights)


def _calibrate(replayed: Floats, verdicts: Floats, recency: Floats) -> Floats:
    """Weights shared by the labels of one role, few of which have the cases for their own."""
    telling = is_telling(replayed) & ~np.isnan(verdicts)
    weights = np.broadcast_to(recency[:, None], verdicts.shape)[telling]
    # Two made-up cases, a plain no and a plain yes, give a short history both outcomes.
    ends = np.array([[0], [1]], np.float32)
    plain = evidence(ends, ends, ends < 0, np.array([0.3], np.float32), np.array(["area"]))
    cases = np.vstack([replayed[telling], plain[:, 0]]).astype(float)
    left, right = np.triu_indices(EVIDENCE_COUNT)
    # The constant and the fitted score are held back least, so a short history falls back on them.
    freedom = np.where(right <= 1, 5, 1) * np.where((left == 1) & (right == 1), 0.2, 1)
    regression = LogisticRegression(C=CALIBRATION_C, fit_intercept=False, solver="newton-cholesky").fit(
        cases[:, left] * cases[:, right] * freedom,
        np.append(verdicts[telling], [0, 1]),
        sample_weight=np.append(weights, [1, 1]),
    )
    calibration = np.zeros((EVIDENCE_COUNT, EVIDENCE_COUNT), np.float32)
    calibration[left, right] = regression.coef_[0] * freedom
    return calibration


def _largest(weights: Floats) -> TermTable:
    sizes = np.abs(weights)
    least = np.partition(sizes, -MAX_WEIGHTS, axis=None)[-MAX_WEIGHTS] if sizes.size > MAX_WEIGHTS else 0
    return TermTable.of(weights, sizes > least)


def _clashes(targets: Floats) -> NDArray[np.bool_]:
    """Pairs of labels that chance would often have put on one issue, and people hardly ever did."""
    given = np.nan_to_num(targets)
    by_chance = np.outer(given.sum(axis=0), given.mean(axis=0))
    return np.asarray((by_chance >= 8) & (given.T @ given < by_chance / 10))
